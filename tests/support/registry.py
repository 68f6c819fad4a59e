"""A package registry on loopback, which serves the files of a folder."""

import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer


class _Handler(SimpleHTTPRequestHandler):
    def send_head(self):
        self.server.requests.append(self.path)
        self.server.may_answer.wait()
        return super().send_head()

    def log_message(self, *_):
        pass


class Registry(ThreadingHTTPServer):
    def __init__(self, folder):
        folder.mkdir(parents=True, exist_ok=True)
        super().__init__(("127.0.0.1", 0), partial(_Handler, directory=folder))
        self.folder = folder
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests = []
        self.may_answer = threading.Event()  # clear it, and each request hangs
        self.may_answer.set()

    def publish(self, path, content):
        file = self.folder / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else content.encode())

    def go_down(self):
        self.may_answer.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        """A client that was killed has closed its socket."""


@contextmanager
def serving(folder):
    registry = Registry(folder)
    threading.Thread(target=registry.serve_forever, args=(0.02,), daemon=True).start()
    try:
        yield registry
    finally:
        registry.go_down()
