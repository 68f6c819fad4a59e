"""The fuzzer's starting points, and each input that once crashed a parser."""

import pytest

from support.parsers import PARSERS, seeds
from support.repos import FIXTURES


@pytest.mark.parametrize("parser", PARSERS)
def test_no_known_input_crashes_a_parser(parser):
    inputs = [*seeds(parser), *(p.read_bytes() for p in FIXTURES.glob(f"crashes/{parser}/*"))]
    assert inputs
    for data in inputs:
        PARSERS[parser](data)
