"""What a release offered, which every later version keeps.

Each module here observes one side of holdsup. `record.py` stores what the release showed, and the
tests ask that today's code shows at least that.
"""
