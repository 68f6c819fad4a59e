"""Verdicts under `--clean`, and a Go module on a registry of the test's own."""

import io
import os
import subprocess
import zipfile

import pytest

from holdsup.core.project import Project
from holdsup.verdicts import verify

from .copies import needs_bubblewrap

with_and_without_bubblewrap = pytest.mark.parametrize(
    "bubblewrap", [pytest.param("1", marks=needs_bubblewrap), "0"]
)

GO_PROJECT = {
    "go.mod": "module shop\n\ngo 1.21\n\nrequire example.com/tax v1.0.0\n",
    "shop.go": 'package shop\n\nimport "example.com/tax"\n\nfunc Rate() int { return tax.Rate }\n',
    "shop_test.go": (
        'package shop\n\nimport "testing"\n\n'
        "func TestRate(t *testing.T) {\n\tif Rate() != 20 {\n\t\tt.Fatal(Rate())\n\t}\n}\n"
    ),
}


def clean(repo, command=None, **options):
    return verify("All tests pass.", command=command, cwd=repo.root, clean=True, **options)


def environments_of(repo):
    return sorted((Project.at(repo.root).state / "environments/v1").glob("*"))


def publish_go_module(registry, version, rate):
    manifest = "module example.com/tax\n\ngo 1.21\n"
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as files:
        files.writestr(f"example.com/tax@{version}/go.mod", manifest)
        files.writestr(f"example.com/tax@{version}/tax.go", f"package tax\n\nconst Rate = {rate}\n")
    folder = "example.com/tax/@v"
    registry.publish(f"{folder}/{version}.zip", archive.getvalue())
    registry.publish(f"{folder}/{version}.mod", manifest)
    registry.publish(f"{folder}/{version}.info", f'{{"Version": "{version}"}}')


def tool(repo, *argv):
    done = subprocess.run(argv, cwd=repo.root, capture_output=True, text=True, env=os.environ)
    assert done.returncode == 0, done.stderr
