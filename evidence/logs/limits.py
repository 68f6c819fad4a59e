"""How much of a log is read, and how much of it is kept."""

MAX_LOG_BYTES = 1 << 30  # unpacked, over all the logs of one verdict
MAX_LINE_BYTES = 16 << 20  # also of one JSON report
MAX_DOCUMENT_BYTES = 128 << 20  # of a report that is read whole
MAX_XML_DEPTH = 100
MAX_RUNS = 20_000
MAX_STREAMS = 2_000  # jobs, services or packages that share one log
MAX_FILES = 20_000
MAX_ZIP_DEPTH = 4

MAX_CASES = 200_000
MAX_CASE_CHARS = 16 << 20  # of all ids together
MAX_FAILURES = 50_000  # the rest are only counted
MAX_OUTPUTS = 2_000  # failures whose output is kept at length
MAX_OUTPUT_CHARS = 4_000  # of one of those
MAX_BRIEF_CHARS = 500  # of any other
MAX_ID_CHARS = 500


class LimitError(Exception):
    """The log is past a limit. The message says which."""


class Budget:
    """What may still be kept. Readers share one, so that memory is flat whatever a log holds."""

    def __init__(self) -> None:
        self.cases = MAX_CASES
        self.case_chars = MAX_CASE_CHARS
        self.failures = MAX_FAILURES
        self.outputs = MAX_OUTPUTS
        self._runs = MAX_RUNS
        self._bytes = MAX_LOG_BYTES
        self._members = MAX_FILES

    @property
    def full(self) -> bool:
        return self.cases <= 0 or self.case_chars <= 0

    def spend_run(self) -> None:
        self._runs -= 1
        if self._runs < 0:
            raise LimitError(f"holds more than {MAX_RUNS:,} runs")

    def spend_members(self, number: int) -> None:
        self._members -= number
        if self._members < 0:
            raise LimitError(f"holds more than {MAX_FILES:,} files")

    def spend_bytes(self, size: int) -> None:
        self._bytes -= size
        if self._bytes < 0:
            raise LimitError(f"is over {MAX_LOG_BYTES >> 20:,} MiB unpacked")
