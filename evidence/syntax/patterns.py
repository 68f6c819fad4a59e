"""Build a language's patterns from those that all languages share."""

import re

NOTHING = re.compile(r"(?!)")


def either(*patterns: str | re.Pattern[str]) -> re.Pattern[str]:
    sources = [each if isinstance(each, str) else each.pattern for each in patterns]
    return re.compile("|".join(sources))
