"""npm packages on a registry of the test's own."""

import base64
import hashlib
import io
import json
import tarfile


def archive(manifest, files):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as tar:
        for name, text in {"package.json": json.dumps(manifest), **files}.items():
            entry = tarfile.TarInfo(f"package/{name}")
            entry.size, entry.mode = len(text.encode()), 0o755
            tar.addfile(entry, io.BytesIO(text.encode()))
    return packed.getvalue()


def publish(registry, name, version="1.0.0", files=None, **fields):
    """Returns the path of its archive. By default it exports its version."""
    manifest = {"name": name, "version": version, **fields}
    content = archive(manifest, files or {"index.js": f"module.exports = '{version}';\n"})
    path = f"files/{name}/-/{name}-{version}.tgz"
    registry.publish(path, content)
    integrity = "sha512-" + base64.b64encode(hashlib.sha512(content).digest()).decode()
    page = registry.folder / name
    versions = json.loads(page.read_text())["versions"] if page.exists() else {}
    dist = {"tarball": f"{registry.url}/{path}", "integrity": integrity}
    versions[version] = {**manifest, "dist": dist}
    listing = {"name": name, "dist-tags": {"latest": version}, "versions": versions}
    registry.publish(name, json.dumps(listing))
    return registry.folder / path


def manifest(**fields):
    return json.dumps({"name": "shop", "scripts": {"test": "node --test"}, **fields})


def suite(condition):
    return f"require('node:test')('works', () => require('node:assert').ok({condition}));\n"
