import time

import pytest

from holdsup.core.errors import HoldsupError
from holdsup.tui.github.comments import Comments
from support.github import TOKEN

PERSON = {"login": "someone", "type": "User"}


def publish(github, text, key="job", token=TOKEN):
    """Returns the seconds that it waited."""
    waits = []
    Comments(github.url, "owner/name", token, waits.append).publish(7, key, text)
    return waits


def texts(github):
    return [comment["body"].rpartition("\n")[2] for comment in github.comments]


def test_its_comment_is_found_on_a_later_page_and_updated(github):
    for _ in range(230):
        github.add("chat", PERSON)
    publish(github, "red")
    publish(github, "green")
    assert texts(github) == ["chat"] * 230 + ["green"]


def test_each_job_keeps_its_own_comment(github):
    for text, key in (("one", "linux"), ("two", "macos"), ("three", "linux")):
        publish(github, text, key)
    assert texts(github) == ["three", "two"]


@pytest.mark.parametrize("owner", [None, {"login": "maintainer", "type": "User"}])
def test_a_marker_that_someone_pasted_is_not_ours(github, owner):
    github.user = owner or github.user
    publish(github, "theirs")
    github.comments[0]["user"] = PERSON
    publish(github, "red")
    publish(github, "green")
    assert texts(github) == ["theirs", "green"]


def test_a_comment_deleted_meanwhile_is_posted_anew(github):
    publish(github, "red")
    github.faults = [("PATCH", 404, {}, "Not Found")]
    publish(github, "green")
    assert texts(github)[-1] == "green"


@pytest.mark.parametrize(
    ("faults", "waits"),
    [
        ([("POST", 429, {"retry-after": "7"}, "")], [7]),
        ([("POST", 403, {}, "You have exceeded a secondary rate limit.")] * 2, [60, 120]),
        ([("GET", 403, {"x-ratelimit-remaining": "0", "x-ratelimit-reset": "1"}, "")], [1]),
        ([("GET", 502, {}, "")], [1]),
    ],
)
def test_it_waits_as_long_as_github_asks(github, faults, waits):
    github.faults = list(faults)
    assert (publish(github, "green"), texts(github)) == (waits, ["green"])


def test_it_gives_up_on_a_limit_that_lasts(github):
    spent = {"x-ratelimit-remaining": "0", "x-ratelimit-reset": str(int(time.time()) + 3600)}
    for faults, requests in (
        ([("GET", 403, spent, "")], 1),
        ([("GET", 429, {"retry-after": "1"}, "")] * 9, 4),
    ):
        github.faults, github.requests = faults, []
        with pytest.raises(HoldsupError, match="rate limit"):
            publish(github, "green")
        assert len(github.requests) == requests


def test_a_post_that_may_have_worked_is_not_sent_twice(github):
    github.faults = [("POST", 502, {}, "Bad Gateway")]
    with pytest.raises(HoldsupError, match="502"):
        publish(github, "green")
    assert github.requests == ["GET", "POST"]


def test_a_wrong_token_is_named(github):
    with pytest.raises(HoldsupError, match="Bad credentials"):
        publish(github, "green", token="other")
