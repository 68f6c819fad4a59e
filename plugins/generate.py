"""Write the plugins' manifests and hooks, from pyproject.toml and each agent's table of hooks."""

import json
import tomllib
from pathlib import Path

from holdsup.core.records import Json
from holdsup.wrapper import agents
from holdsup.wrapper.install.entries import Hooks
from holdsup.wrapper.install.installed import LAUNCHER
from holdsup.wrapper.install.setup import Target

ROOT = Path(__file__).parents[1]


def files() -> dict[str, str]:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    about = {key: project[key] for key in ("name", "version", "description")}
    makers = {"name": "The holdsup project"}
    manifest = {**about, "author": makers, "license": project["license"]}
    listed = {"name": "holdsup", "description": about["description"]}
    # Claude Code and Codex read the same marketplace file, so they share one plugin folder.
    marketplace = {
        **listed,
        "owner": makers,
        "plugins": [{**listed, "source": "./plugins/holdsup"}],
    }
    tables = {
        ".claude-plugin/marketplace.json": marketplace,
        "plugins/holdsup/.claude-plugin/plugin.json": manifest,
        "plugins/holdsup/hooks/hooks.json": _hooks("claude-code", "CLAUDE_PLUGIN_ROOT"),
        "plugins/holdsup/.codex-plugin/plugin.json": {**manifest, "hooks": "./hooks/codex.json"},
        "plugins/holdsup/hooks/codex.json": _hooks("codex", "PLUGIN_ROOT"),
        "plugins/gemini/gemini-extension.json": about,
        "plugins/gemini/hooks/hooks.json": _hooks("gemini", "extensionPath"),
    }
    texts = {name: json.dumps(table, indent=2) + "\n" for name, table in tables.items()}
    # An agent copies a plugin's own folder and nothing else.
    texts[f"plugins/gemini/{LAUNCHER}"] = (ROOT / "plugins/holdsup" / LAUNCHER).read_text()
    return texts


def _hooks(agent: str, folder_variable: str) -> Json:
    """What `holdsup install` writes, with the plugin's script in the place of `holdsup hook`."""
    setup = agents.load(agent).setup(Target("project", ROOT))
    assert setup and isinstance(setup.hooks, Hooks)
    script = json.dumps(f'"${{{folder_variable}}}/{LAUNCHER}"')[1:-1]
    return json.loads(setup.hooks.added_to("").replace('"holdsup hook ', f'"{script} '))


if __name__ == "__main__":
    for name, text in files().items():
        (ROOT / name).parent.mkdir(parents=True, exist_ok=True)
        (ROOT / name).write_text(text)
    (ROOT / "plugins/gemini" / LAUNCHER).chmod(0o755)
