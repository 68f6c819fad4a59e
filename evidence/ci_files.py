"""Which files set up a project's CI."""

import re

_READ = (
    r"(?:\.(?:github|gitea|forgejo)/(?:workflows/[^/]+|actions/.+/action)|\.gitlab-ci|\.gitlab/ci/.+"
    r"|\.circleci/config|\.travis|(?:azure|bitbucket)-pipelines|\.buildkite/[^/]+)\.ya?ml"
)
_UNREAD = r"Jenkinsfile|\.(?:drone|woodpecker|cirrus|appveyor|teamcity)\b.*|cloudbuild\..*"


def is_ci_file(path: str) -> bool:
    return path.endswith((".yml", ".yaml")) and bool(re.fullmatch(_READ, path))


def is_unread_ci_file(path: str) -> bool:
    return bool(re.fullmatch(_UNREAD, path))
