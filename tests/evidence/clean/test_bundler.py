"""`--clean` with the real Bundler, against a registry on loopback."""

import gzip
import io
import json
import os
import tarfile

import pytest

from support.clean import clean, tool, with_and_without_bubblewrap
from support.registry import serving
from support.repos import Repo, needs

pytestmark = [needs("ruby", "bundle"), pytest.mark.slow]

BARE = "ruby test/shop_test.rb"
SPECIFICATION = """--- !ruby/object:Gem::Specification
name: {name}
version: !ruby/object:Gem::Version
  version: {version}
platform: ruby
authors: [Test]
summary: A gem
require_paths: [lib]
dependencies: []
specification_version: 4
files: {files}
extensions: {extensions}
"""
LOCK = """{path}GEM
  remote: {url}/
  specs:
    tax (1.0.0)

PLATFORMS
  ruby

DEPENDENCIES
{own}  tax

BUNDLED WITH
   2.9.9
"""
# Minitest's words, since under `bundle exec` the real one would have to be in the registry.
REPORT = "puts 'Finished in 0.1s', '1 runs, 1 assertions, 0 failures, 0 errors, 0 skips'\n"


def tar_of(files):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as tar:
        for name, content in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            tar.addfile(entry, io.BytesIO(content))
    return packed.getvalue()


def publish(registry, name, version="1.0.0", extension=None):
    files = {f"lib/{name}.rb": f"{name.upper()} = '{version}'\n"}
    built = {"ext/extconf.rb": extension[0], "ext/fast.c": extension[1]} if extension else {}
    files |= built
    specification = SPECIFICATION.format(
        name=name, version=version, files=json.dumps(list(files)), extensions=list(built)[:1]
    )
    data = tar_of({path: text.encode() for path, text in files.items()})
    parts = {"metadata.gz": specification.encode(), "data.tar.gz": data}
    path = f"gems/{name}-{version}.gem"
    registry.publish(path, tar_of({part: gzip.compress(each) for part, each in parts.items()}))
    return registry.folder / path


def suite(*required, condition="true"):
    lines = "".join(f"require '{name}'\n" for name in ("minitest/autorun", *required))
    return f"{lines}describe('Shop') {{ it('works') {{ assert {condition} }} }}\n"


@pytest.fixture
def registry(tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith(("BUNDLE", "GEM_", "XDG_"))]:
        monkeypatch.delenv(name)
    (tmp_path / "home").mkdir()
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    with serving(tmp_path / "registry") as served:
        publish(served, "tax")
        yield served


@pytest.fixture
def shop(tmp_path, registry):
    return Repo(tmp_path / "shop", {
        ".gitignore": ".bundle/\nvendor/bundle/\n",
        "Gemfile": f"source '{registry.url}'\ngem 'tax'\n",
        "Gemfile.lock": LOCK.format(url=registry.url, path="", own=""),
        "test/shop_test.rb": suite("tax", condition="TAX == '1.0.0'"),
    })  # fmt: skip


def install_by_hand(repo, gem):
    tool(repo, "gem", "install", "--local", "--user-install", "--no-document", str(gem))


@with_and_without_bubblewrap
def test_gems_are_built_once_and_no_code_has_the_network(shop, registry, bubblewrap, monkeypatch):
    monkeypatch.setenv("HOLDSUP_BUBBLEWRAP", bubblewrap)
    call = f"require 'open-uri'\n(URI.open('{registry.url}/called') rescue nil)\n"
    code = '#include <ruby.h>\nvoid Init_fast(void) { rb_define_module("Fast"); }\n'
    publish(registry, "tax", extension=(f"{call}require 'mkmf'\ncreate_makefile('fast')\n", code))
    own = "PATH\n  remote: .\n  specs:\n    shop (0.1.0)\n\n"
    shop.write({
        "Gemfile": f"{call}source '{registry.url}'\ngemspec\ngem 'tax'\n",
        "Gemfile.lock": LOCK.format(url=registry.url, path=own, own="  shop!\n"),
        "shop.gemspec": (
            f"{call}require_relative 'lib/shop'\nGem::Specification.new('shop', SHOP) do |gem|\n"
            "  gem.summary = gem.author = 'Test'\n  gem.files = `git ls-files`.split\nend\n"
        ),
        "lib/shop.rb": "SHOP = '0.1.0'\n",
        "test/shop_test.rb": f"require 'shop'\nrequire 'fast'\nFast\n{REPORT}",
    })  # fmt: skip
    shop.commit()
    verdict = clean(shop, f"bundle exec {BARE}")
    assert verdict.status == "verified", verdict.receipt
    assert {"ruby", "bundler"} <= {each.name for each in verdict.checks[0].tools}
    assert clean(shop, f"bundle exec {BARE} --again").status == "verified"
    assert registry.requests == ["/gems/tax-1.0.0.gem"]


def test_the_users_mirror_is_used_and_their_gem_folder_is_not(shop, registry, tmp_path):
    with serving(tmp_path / "mirror") as mirror:
        publish(mirror, "tax")
        tool(shop, "bundle", "config", "set", "--local", f"mirror.{registry.url}", mirror.url)
        tool(shop, "bundle", "config", "set", "--local", "path", "vendor/bundle")
        verdict = clean(shop, BARE, isolated=True)
    assert verdict.status == "verified", verdict.receipt
    assert (registry.requests, mirror.requests) == ([], ["/gems/tax-1.0.0.gem"])
    assert not (shop.root / "vendor").exists()


def test_a_committed_gem_needs_no_registry(shop, registry):
    (shop.root / "vendor/cache").mkdir(parents=True)
    (shop.root / "vendor/cache/tax-1.0.0.gem").write_bytes(publish(registry, "tax").read_bytes())
    registry.go_down()
    assert clean(shop, BARE).status == "verified"


def test_a_gem_that_was_installed_by_hand_is_named(shop, registry):
    install_by_hand(shop, publish(registry, "tax", "2.0.0"))
    shop.write({"test/shop_test.rb": suite("tax", condition="TAX == '2.0.0'")})
    shop.commit()
    verdict = clean(shop, BARE)
    assert (verdict.status, verdict.false_claim) == ("blocked", False), verdict.receipt
    assert "`tax` is 2.0.0 in your environment, but the lock has 1.0.0" in verdict.headline


def test_a_suite_that_dies_as_it_loads_is_no_false_claim(tmp_path, registry):
    repo = Repo(tmp_path / "plain", {"check.rb": suite("vat")})
    install_by_hand(repo, publish(registry, "vat"))
    verdict = clean(repo, "ruby check.rb")
    assert (verdict.status, verdict.false_claim) == ("blocked", False), verdict.receipt
    assert "`vat` is installed, but not declared" in verdict.headline


@needs("rspec")
def test_without_a_gemfile_there_is_only_what_comes_with_ruby(tmp_path, registry, monkeypatch):
    repo = Repo(tmp_path / "plain", {"test/shop_test.rb": suite()})
    assert clean(repo, BARE).status == "verified"
    install_by_hand(repo, publish(registry, "vat"))
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib/toll.rb").touch()
    monkeypatch.setenv("RUBYLIB", str(tmp_path / "lib"))
    tests = "".join(f"it('{name}') {{ require '{name}' }}\n" for name in ("vat", "toll", "rspec"))
    repo.write({
        "test/shop_test.rb": f"require 'minitest/autorun'\ndescribe('Shop') do\n{tests}end\n",
        "spec/shop_spec.rb": "describe('Shop') { it('works') {} }\n",
    })  # fmt: skip
    repo.commit()
    verdict = clean(repo, BARE)
    assert (verdict.checks[0].failed, verdict.false_claim) == (3, False), verdict.receipt
    assert "is installed, but not declared" in verdict.headline
    assert "`rspec` is installed, but not declared" in clean(repo, "rspec").headline
    assert registry.requests == []


@pytest.mark.parametrize(
    ("file", "text", "cause"),
    [
        ("Gemfile", "gem 'vat'\n", "`vat` is in Gemfile, but not in Gemfile.lock"),
        ("Gemfile.lock", None, "Gemfile is Ruby code"),
        ("Gemfile.lock", "PATH\n  remote: ../vat\n", "lies outside the project"),
        ("Gemfile.lock", "GIT\n  specs:\n    vat (1.0)\n", "takes `vat` from a git repository"),
        ("Gemfile.lock", "<<<<<<< HEAD\n", "Gemfile.lock is damaged"),
    ],
)
def test_what_cannot_be_installed_says_why(shop, file, text, cause):
    if text:
        shop.write({file: (shop.root / file).read_text() + text})
    else:
        (shop.root / file).unlink()
    verdict = clean(shop, BARE)
    assert verdict.status == "review"
    assert cause in verdict.checks[0].detail


def test_a_registry_that_is_down_is_named(shop, registry):
    registry.go_down()
    assert "Bundler could not reach the package registry" in clean(shop, BARE).headline
