import os
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from holdsup.core.redact import MASK, redact, redact_json, secret_spans

# Put together here, so that no scanner takes this file for a leak.
RANDOM = "Zq8vT3kLm9Xw2RbN7cYd4HsJ6fGa1PeU5oKi"
PEM = "-----BEGIN RSA " + "PRIVATE KEY-----"

SECRETS = [
    ("export X={}", f"sk-proj-{RANDOM}"),
    ("key_{}", f"sk-ant-api03-{RANDOM}"),
    ("{}", "sk-" + "a" * 40),
    ("{} is live", f"sk_live_{RANDOM}"),
    ("remote: {}.", f"ghp_{RANDOM}"),
    ("{}", f"github_pat_11{RANDOM}"),
    ("//registry/:_auth={}", f"npm_{RANDOM}"),
    ("id {}", "AKIA" + RANDOM[:16].upper()),
    ("?key={}&alt=sse", f"AIza{RANDOM}"),
    ("{}", f"xoxb-1234-{RANDOM}"),
    ("cookie {};", f"eyJ{RANDOM}.eyJ{RANDOM}.{RANDOM}"),
    ("postgres://app:{}@db/main", "s3cr3t!"),
    ("redis://:{}@cache", "s3cr3t!"),
    ("Authorization: Bearer {}", RANDOM),
    ('password = "{}"', "hunter2!hunter"),
    ('{{"api_key": "{}"}}', RANDOM),
    ('{{\\"api_key\\": \\"{}\\"}}', RANDOM),
    ("DB_PASSWORD={}\n", "p4ssw0rd99"),
    ("AWS_SECRET_ACCESS_KEY={}", f"{RANDOM}/K7+"),
    ("token: {}", RANDOM),
    ("before\n{}\nafter", f"{PEM}\n{RANDOM}\nab==\n{PEM.replace('BEGIN', 'END')}"),
    ("cut off: {}\n(truncated)", f"{PEM}\n{RANDOM}\n{RANDOM}"),
]

ORDINARY = [
    "tests/test_auth.py::test_login[password=hunter22x]",
    "tests/test_api.py::test_rejects_an_expired_token_after_3600_seconds",
    "token = next_token2",
    "token = tokens[1]",
    "token = base64.b64encode(raw)",
    "secret = sha256_digest(raw)",
    "password=settings.DB_PASSWORD_V2",
    "api_key=API_KEY_V2",
    "max_token=12345678",
    "token: Base64String = field()",
    "from huggingface_hub import hf_hub_download_with_retries",
    "npm_package_dependencies_typescript",
    "pip install sk-learn-compatible-estimators",
    "task-0123456789abcdef0123456789abcdef",
    "Bearer authentication/authorization is on",
    "postgres://app:${PASSWORD}@db/main",
    "http://localhost:8000/users/@me",
    f'if line == "{PEM}":\n    return parse(line)\n',
    "commit 9fceb02d0ae598e95dc970b74767f19372d61af8",
    "sha256:9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08",
    '"integrity": "sha512-Zq8vT3kLm9Xw2RbN7cYd4HsJ6fGa1PeU5oKi=="',
    "session 01a2ac04-bcb1-78a0-87cc-790e339f740a",
]


@pytest.mark.parametrize(("context", "secret"), SECRETS)
def test_a_secret_is_masked_and_its_surroundings_stay(context, secret):
    assert redact(context.format(secret)) == context.format(MASK)


@pytest.mark.parametrize("text", ORDINARY)
def test_ordinary_code_test_ids_and_digests_are_left_alone(text):
    assert redact(text) == text


def test_secret_values_of_the_environment_are_masked_whatever_their_shape():
    variables = {
        "SHOP_API_KEY": "correct-horse-battery",
        "GIT_CONFIG_KEY_0": "safe.directory",
        "SSH_KEY_NAME": "deploy-key",
        "DB_PASSWORD": "postgres",
    }
    script = "import sys; from holdsup.core.redact import redact; print(redact(sys.argv[1]))"
    argv = [sys.executable, "-c", script, " ".join(variables.values())]
    shown = subprocess.check_output(argv, env=os.environ | variables, text=True)
    assert shown == f"{MASK} safe.directory deploy-key postgres\n"


def test_strings_are_masked_at_any_depth():
    assert redact_json({"a": [{"b": f"ghp_{RANDOM}"}, 3]}) == {"a": [{"b": MASK}, 3]}


@given(st.lists(st.sampled_from([c.format(s) for c, s in SECRETS] + ORDINARY), max_size=6))
def test_spans_never_overlap_and_masking_twice_changes_nothing(parts):
    text = "\n".join(parts)
    edges = [edge for span in secret_spans(text) for edge in span]
    assert edges == sorted(edges)
    assert redact(redact(text)) == redact(text)
