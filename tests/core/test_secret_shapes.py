import re
from importlib import import_module

import pytest

from holdsup.core.secret_shapes import SECRET_SHAPES


@pytest.mark.parametrize("shape", SECRET_SHAPES, ids=lambda shape: shape.name)
def test_each_shape_can_be_reached_by_redaction_or_by_the_scan(shape):
    assert shape.pattern or shape.detector
    assert bool(shape.pattern) == bool(shape.cues)
    assert all(cue == cue.lower() for cue in shape.cues)
    if shape.pattern:
        assert re.compile(shape.pattern).groups <= 1
    if shape.detector:
        module, _, name = shape.detector.plugin.partition(".")
        assert getattr(import_module(f"detect_secrets.plugins.{module}"), name)().secret_type
        assert not re.search(shape.detector.cue, "return total + 1")
