"""The settings that an install goes by. Of a project's own, only listed keys are taken.

Others can name a program (`git`, `node-options`, `pnpmfile`) or a place to write.
"""

import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from .....core.text import decode
from ...installing import Machine
from .declared import Declarations

# They decide what is installed, and where. npm and pnpm spell them alike.
SHAPING = frozenset(
    """legacy-peer-deps strict-peer-deps force install-strategy legacy-bundling global-style
    ignore-scripts allow-scripts strict-allow-scripts dangerously-allow-all-scripts before
    min-release-age prefer-dedupe auto-install-peers strict-peer-dependencies dedupe-peers
    dedupe-peer-dependents dedupe-direct-deps dedupe-injected-deps resolve-peers-from-workspace-root
    hoist hoist-pattern public-hoist-pattern shamefully-hoist hoist-workspace-packages node-linker
    link-workspace-packages prefer-workspace-packages inject-workspace-packages resolution-mode
    exclude-links-from-lockfile peers-suffix-max-length extend-node-path ignore-dep-scripts
    shared-workspace-lockfile overrides package-extensions patched-dependencies catalog catalogs
    peer-dependency-rules ignored-optional-dependencies allowed-deprecated-versions packages
    only-built-dependencies never-built-dependencies ignored-built-dependencies allow-builds
    dangerously-allow-all-builds strict-dep-builds allow-unused-patches allow-non-applied-patches
    supported-architectures minimum-release-age minimum-release-age-exclude""".split()
)
_REGISTRY = r"(?:@[\w.-]+:)?registry"
_CREDENTIAL = r"_authToken|_auth|username|_password"
_OF_A_HOST = rf"//\S+:(?:{_CREDENTIAL})"
_CONNECTION = r"(?://\S+:)?(?:ca|cafile|cert|certfile|key|keyfile)|(?:https-|no-?)?proxy|strict-ssl"

Setting = tuple[str, str]


class Settings:
    def __init__(self, declared: Declarations, machine: Machine) -> None:
        path = declared.path(".npmrc")
        self._committed = _parsed(declared.source.text(path))
        self._live = machine.root / path
        self._ignored = [] if path in declared.source else _read(self._live)
        self._users = _users_own(machine.variables)

    def shaping(self) -> list[Setting]:
        settings = (*self._users, *self._committed)
        return [each for each in settings if _name(each) in SHAPING and not _has_variable(each)]

    def value(self, name: str) -> str | None:
        return dict(self.shaping()).get(name)

    def left_out(self) -> list[str]:
        """The committed lines for a registry that the fetch does not go by."""
        pattern = f"{_REGISTRY}|{_OF_A_HOST}"
        wanted = (each for each in self._committed if re.fullmatch(pattern, each[0]))
        return [each[0] for each in wanted if each not in self._committed_registries()]

    def for_fetch(self) -> str:
        pattern = f"{_REGISTRY}|{_OF_A_HOST}|{_CREDENTIAL}|{_CONNECTION}"
        own = [
            (key, str(self._live.parent / value) if _is_relative_file(key, value) else value)
            for key, value in self._ignored
            if re.fullmatch(pattern, _name((key, value)))
        ]
        return self.for_build() + _written([*self._committed_registries(), *own])

    def for_build(self) -> str:
        return _written([each for each in self._committed if each in self.shaping()])

    def _committed_registries(self) -> list[Setting]:
        """No `${TOKEN}`, since the same file chooses the host that would get it."""
        # pnpm may send a credential with no host to whichever registry is the default.
        has_loose_token = any(re.fullmatch(_CREDENTIAL, key, re.I) for key, _ in self._users)
        return [
            each
            for each in self._committed
            if re.fullmatch(f"{_REGISTRY}|{_OF_A_HOST}", each[0])
            and not _has_variable(each)
            and not (has_loose_token and each[0] == "registry")
        ]


def _users_own(variables: Mapping[str, str]) -> list[Setting]:
    given = {
        re.sub("(?<!^)_", "-", name.lower().removeprefix("npm_config_")): value
        for name, value in variables.items()
        if name.lower().startswith("npm_config_")
    }
    file = Path(given.get("userconfig") or Path.home() / ".npmrc")
    return [*_read(file), *sorted(given.items())]


def _read(file: Path) -> list[Setting]:
    with suppress(OSError):
        return _parsed(decode(file.read_bytes()))
    return []


def _parsed(text: str) -> list[Setting]:
    lines = (line.strip().partition("=") for line in re.split(r"[\r\n]", text))
    return [
        (key.strip(), value.strip() if sign else "true")
        for key, sign, value in lines
        if key and key[0] not in "#;["
    ]


def _written(settings: list[Setting]) -> str:
    return "".join(f"{key}={value}\n" for key, value in settings)


def _name(setting: Setting) -> str:
    return setting[0].removesuffix("[]")


def _has_variable(setting: Setting) -> bool:
    """A quoted value is read as JSON, where an escape can spell one."""
    return bool(re.search(r"\$\{|\\", "".join(setting)))


def _is_relative_file(key: str, value: str) -> bool:
    return key.endswith("file") and not value.startswith(("/", "~", "$", '"', "'"))
