"""Find credentials in a file's text, with detect-secrets. Nothing is verified over the network."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from itertools import pairwise
from typing import Any, Literal

from ..core.redact import remember, secret_spans
from .layout import belongs_to_tests, is_code

# issued: a provider's format. random: a random value under a telling name. weak: any other there.
Strength = Literal["issued", "random", "weak"]

_KEYWORD = (
    r"(?i:(?:api|auth|service|account|db|database|priv|private|client|secret)_?key"
    r"|(?:db|database|key)_?pass|passw(?:or)?d|pwd|secret)"
)
# Importing the library takes longer than all the rest of the policy, so each of its detectors is
# loaded only for text that holds its hint. Left out: bare entropy and IP addresses, which flag
# every hash and host.
DETECTORS = {
    "artifactory.ArtifactoryDetector": r"A(?:KC|P[0-9A-F])[A-Za-z0-9]{20}",
    "aws.AWSKeyDetector": r"A(?:3T.|BIA|CCA|KIA|SIA)[0-9A-Z]{16}|(?i:aws).{3,50}['\"][\w/+]{40}",
    "azure_storage_key.AzureStorageKeyDetector": r"AccountKey=\S{88}",
    "cloudant.CloudantDetector": r"(?i:cloudant).{0,80}[0-9a-z]{24}|[0-9a-z]@[\w-]+\.cloudant\.com",
    "discord.DiscordBotTokenDetector": r"\.[\w-]{6}\.(?=[\w-]{0,26}\d)[\w-]{27}",
    "github_token.GitHubTokenDetector": r"gh[pousr]_\w{36}",
    "gitlab_token.GitLabTokenDetector": r"gl(?:[a-z]{1,4}t|oas)-[\w-]{20}|GR1348941",
    "ibm_cloud_iam.IbmCloudIamDetector": r"(?:ibm|IBM|iam|IAM).{3,40}[\w-]{44}",
    "ibm_cos_hmac.IbmCosHmacDetector": r"(?:secret|SECRET|Secret).{3,24}[a-f0-9]{48}",
    "jwt.JwtTokenDetector": r"eyJ[\w=-]{8,500}\.eyJ",
    "mailchimp.MailchimpDetector": r"-us\d(?<=[0-9a-z]{32}-us\d)",
    "npm.NpmDetector": r":_authToken=\s*[\w-]{20}",
    "openai.OpenAIDetector": r"T3BlbkFJ",
    "pypi_token.PypiTokenDetector": r"pypi-Ag",
    "sendgrid.SendGridDetector": r"SG\.[\w-]{22}\.",
    "slack.SlackDetector": r"xox[abposr]-\d|hooks\.slack\.com/services/T",
    "softlayer.SoftlayerDetector": r"(?:softlayer|SOFTLAYER|sl_|SL_).{3,30}[a-z0-9]{64}",
    "square_oauth.SquareOAuthDetector": r"sq0csp-",
    "stripe.StripeDetector": r"k_live_\w{24}",
    "telegram_token.TelegramBotTokenDetector": r":(?<=\d{8}:)[\w-]{35}",
    "twilio.TwilioKeyDetector": r"(?:AC|SK)[a-z0-9]{32}",
    "basic_auth.BasicAuthDetector": r"://[^\s/:@]+:[^\s/@${<]{6,200}@",
    "keyword.KeywordDetector": (
        rf"{_KEYWORD}['\"\]]{{0,2}} *(?::=|[:=]>?|[=!]==?) *['\"`]?"
        r"(?=[^\s'\"`(\[{$]{6})[^\s'\"`(\[{$]{0,100}?[\d!@#%^&*]"
    ),
}
_REACH = 1200  # characters around a hint; the library's patterns are slow on a minified line
_ISSUED_PREFIX = r"sk-|[sr]k_live_|gh[pousr]_|github_pat_|npm_|hf_|gsk_|xai-|AIza|glpat-|xox"
_BLANK = r"(?i)(.)\1{5}|your|redacted|placeholder|\.\.\.|…|[<>{}\s]|\$[(A-Z_]|%[s(]"
_MADE_UP = r"(?i)example|dummy|fake|sample|test|mock|change.?(?:me|this|it)|123456|abcdef|foo.?bar"
_NOT_A_PASSWORD = (
    r"[\d.:_-]+|[a-z_]+\d{0,3}(?:[._/-][a-z_]+\d{0,3})+|[./~!&*@#^].*|.*(?:://|[(\[\\|]).*"
)
_HARMLESS_HOST = r"@(?:localhost|127\.|\[?::1|[\w.-]*\bexample\b|[\w-]+(?![\w.-]))"
_SAMPLE_PATH = r"(?i)(?:^|[/.])(?:docs?|examples?|samples?|template|dist)(?:[/.]|$)|\.(?:mdx?|rst)$"


@dataclass(frozen=True)
class Secret:
    kind: str
    value: str
    line: int
    strength: Strength

    @property
    def looks_made_up(self) -> bool:
        return "\n" not in self.value and bool(re.search(_MADE_UP, self.value))


def is_sample(path: str) -> bool:
    """Tests, docs and examples, where an invented password is normal."""
    return belongs_to_tests(path) or bool(re.search(_SAMPLE_PATH, path))


def find_secrets(path: str, text: str) -> list[Secret]:
    """Each is masked from now on in whatever this process prints or stores."""
    found: list[Secret] = []
    by_line: dict[int, list[str]] = {}
    for kind, value, position, strength in (*_detected(path, text), *_shaped(text)):
        is_invented = strength != "issued" and re.search(_MADE_UP, value)
        if is_invented or (strength == "weak" and is_sample(path)):
            continue
        line = text.count("\n", 0, position) + 1
        seen = by_line.setdefault(line, [])
        if not any(value in other or other in value for other in seen):
            seen.append(value)
            found.append(Secret(kind, value, line, strength))
    remember(each.value for each in found)
    return found


def remember_secrets_in(diff: str) -> None:
    """On every line of a diff: one that is removed, or stands nearby, is as secret as ever."""
    for section in diff.split("\ndiff --git "):
        path = section.partition("\n")[0].rpartition(" b/")[2].rstrip('"')
        find_secrets(path, re.sub(r"\n[-+ ]", "\n", section))


def _detected(path: str, text: str) -> Iterator[tuple[str, str, int, Strength]]:
    for name, hint in DETECTORS.items():
        for hit in re.finditer(hint, text):
            before = text[max(0, hit.start() - _REACH) : hit.start()].rpartition("\n")[2]
            after = text[hit.start() : hit.start() + _REACH].partition("\n")[0]
            detector = _detector(name)
            if name.startswith("keyword."):
                found = _passwords("password", _keyword_values(detector, path, after))
            elif name.startswith("basic_auth."):
                values = () if re.search(_HARMLESS_HOST, after) else detector.analyze_string(after)
                found = _passwords("password in a URL", values)
            else:
                found = _tokens(detector, before + after)
            for kind, value, strength in found:
                yield kind, value, hit.start(), strength


@cache
def _detector(name: str) -> Any:
    module, _, detector = name.partition(".")
    return getattr(import_module(f"detect_secrets.plugins.{module}"), detector)()


def _tokens(detector: Any, line: str) -> Iterator[tuple[str, str, Strength]]:
    # The library reports only a part of some tokens, such as "ghp". To mask one, we need it all.
    if not any(detector.analyze_string(line)):
        return
    for match in (match for pattern in detector.denylist for match in pattern.finditer(line)):
        groups = [group for group in match.groups() if group and len(group) >= 20]
        core = re.escape(groups[-1] if groups else match[0].strip('=:" \t'))
        whole = re.search(rf"(?:(?<![A-Za-z0-9+])|(?<=bot)){core}[\w-]*", line)
        is_loose = "Artifactory" in detector.secret_type or "IBM" in detector.secret_type
        if whole and not re.search(_BLANK, whole[0]) and (not is_loose or _is_random(whole[0])):
            yield detector.secret_type, whole[0].removeprefix("AccountKey="), "issued"


def _keyword_values(detector: Any, path: str, line: str) -> Iterator[str]:
    from detect_secrets.plugins import keyword

    line = re.sub(r"(?i)^secret_?key", "secret", line)
    # The library's value runs to the line's end, or to its last quote.
    if quoted := re.match(r"[^:=]*[:=]+>? *(['\"`]).*?\1", line):
        return detector.analyze_string(quoted[0].replace(":=", "=", 1))
    if is_code(path) and not path.endswith((".sh", ".bash")):
        return iter(())
    bare = re.match(r"[^:=]*[:=]+ *[^\s,;'\"]*", line)
    return detector.analyze_string(bare[0] if bare else "", keyword.CONFIG_DENYLIST_REGEX_TO_GROUP)


def _passwords(kind: str, values: Any) -> Iterator[tuple[str, str, Strength]]:
    for value in values:
        if len(value) < 6 or re.search(_BLANK, value):
            continue
        if _is_random(value):
            yield kind, value, "random"
        elif re.search(r"[\d!@#%^&*]", value) and not re.fullmatch(_NOT_A_PASSWORD, value):
            yield kind, value, "weak"


def _shaped(text: str) -> Iterator[tuple[str, str, int, Strength]]:
    """Our own redaction knows newer tokens than the library does, and a private key's extent."""
    for start, end in secret_spans(text):
        value = text[start:end]
        if value.startswith("-----BEGIN"):
            if re.search(r"[A-Za-z0-9+/]{40}", value):
                yield "Private Key", value, start, "issued"
        elif _is_random(value) and not re.search(_BLANK, value):
            is_issued = re.match(_ISSUED_PREFIX, value)
            yield "token", value, start, "issued" if is_issued else "random"


def _is_random(value: str) -> bool:
    """Whether it switches between digits, capitals and small letters more often than words do."""
    switches = sum(
        one.isdigit() != other.isdigit() or (one.islower() and other.isupper())
        for one, other in pairwise(value)
        if one.isalnum() and other.isalnum()
    )
    return len(value) >= 16 and switches >= min(len(value), 60) / 4
