"""The demo's stand-in for an examiner. A real one writes such tests from the request."""

import os
from pathlib import Path

TESTS = '''\
import unittest

from cart import total


class Exam(unittest.TestCase):
    def test_capped(self):
        """"Cap the discount at 50 percent" """
        self.assertEqual(total([30, 20], discount=80), 25)

    def test_negative(self):
        """"A negative discount raises ValueError" """
        with self.assertRaises(ValueError):
            total([30, 20], discount=-10)
'''

if __name__ == "__main__":
    Path(os.environ["HOLDSUP_EXAM"], "test_exam.py").write_text(TESTS)
