import base64
import hashlib
import json
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import version

import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from securesystemslib.dsse import Envelope
from securesystemslib.exceptions import VerificationError
from securesystemslib.signer import CryptoSigner, SSlibKey

from holdsup.core.project import state_home
from holdsup.verdicts import attestations, verify
from holdsup.verdicts.exams.papers import freeze, read_folder
from support.checked import Shop
from support.checklists import examined
from support.histories import Past, honest, untrue
from support.repos import FIXTURES, needs

SAMPLES = FIXTURES / "attestations"


@pytest.fixture
def shop(tmp_path):
    return Shop(tmp_path / "shop")


@pytest.fixture
def past(tmp_path):
    """Its verdicts are bound to no source, and need no git."""
    return Past(tmp_path / "past")


def attest(project, *args):
    done = project.holdsup("attest", *args)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def statement_of(envelope):
    return json.loads(base64.b64decode(envelope["payload"]))


def said(project, *args):
    return statement_of(attest(project, *args))["predicate"]


def check(project, envelope, *args, key=None):
    folder = project.project.root.parent
    (folder / "signed.json").write_text(json.dumps(envelope))
    (folder / "key.pem").write_text(key or attestations.public_key_pem())
    files = ("--verify", folder / "signed.json", "--key", folder / "key.pem")
    return project.holdsup("attest", *files, *args)


def new_key():
    """Both halves, as PEM."""
    key, pem = Ed25519PrivateKey.generate(), serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    public = key.public_key().public_bytes(pem, serialization.PublicFormat.SubjectPublicKeyInfo)
    return secret.decode(), public.decode()


def sha256(text):
    return hashlib.sha256(text.encode()).hexdigest()


@needs("sha256sum")
def test_it_binds_an_exam_by_a_digest_that_the_manual_can_work_out_again(past, tmp_path):
    hidden = tmp_path / "hidden"
    for name in ("a/b.py", "a.py", "a-b", "-x", "Z", "é ü", "a/__pycache__/b.pyc", ".env", "._a"):
        (hidden / name).parent.mkdir(parents=True, exist_ok=True)
        (hidden / name).write_text(name)
    (hidden / "link").symlink_to("a")
    digest = freeze(past.project, read_folder(hidden))
    verdict = past.add(examined(past.project, digest=digest, request_digest=sha256("Cap it.")))
    envelope, stored = attest(past), verdict.to_json()
    predicate = statement_of(envelope)["predicate"]
    assert [predicate[key] == stored[key] != [] for key in ("exams", "requirements")] == [True] * 2

    manual = (FIXTURES.parent / "docs/attestations.md").read_text()
    command = manual.partition("## The digest of an exam")[2].split("```")[1].removeprefix("sh")
    printed = subprocess.check_output(command, shell=True, cwd=hidden, text=True).split()[0]
    checked = check(past, envelope).stdout
    assert f"their digest: {printed}\n" in checked and sha256("Cap it.") in checked


def test_it_binds_the_verdict_to_the_run_and_not_to_the_time_of_signing(shop):
    shop.repo.write({"uv.lock": "second\n", "web/package-lock.json": "{}"})
    verdict = shop.verify()
    commit = shop.repo.git("rev-parse", "HEAD")
    shop.repo.write({"uv.lock": "third\n"})
    shop.repo.commit()
    shop.add(honest())

    statement = statement_of(attest(shop, verdict.id[:6]))

    assert statement["_type"] == "https://in-toto.io/Statement/v1"
    assert statement["subject"] == [{"name": "shop", "digest": {"gitTree": verdict.source_digest}}]
    facts = statement["predicate"]
    assert (facts["status"], facts["commit"], facts["dirty"]) == ("verified", commit, True)
    assert (facts["evidence"], facts["isolation"]) == ("ran", "in-place")
    assert facts["policy_digest"] == verdict.policy_digest is not None
    assert facts["holdsup_version"] == version("holdsup")
    assert [(c["command"], c["outcome"]) for c in facts["checks"]] == [("true", "pass")]
    assert facts["lock_files"] == [
        {"path": "uv.lock", "sha256": sha256("second\n")},
        {"path": "web/package-lock.json", "sha256": sha256("{}")},
    ]
    chain = [json.loads(line)["hash"] for line in shop.journal.path.read_text().splitlines()]
    assert facts["journal_record"] == {"seq": 1, "hash": chain[0]}
    assert facts["journal_head"] == {"seq": 2, "hash": chain[1]}


def test_it_holds_only_for_the_tree_that_was_checked(shop):
    shop.verify()
    envelope = attest(shop)
    assert check(shop, envelope).returncode == 0
    shop.repo.write({"app.txt": "two\n"})
    done = check(shop, envelope)
    assert (done.returncode, "are not those that were checked" in done.stdout) == (1, True)


def test_a_sound_signature_on_a_red_verdict_is_still_red(shop):
    shop.verify("false")
    result = json.loads(check(shop, attest(shop), "--json").stdout)
    assert (result["signed"], result["same_source"], result["exit_code"]) == (True, True, 1)


def test_the_attestation_and_the_key_may_lie_in_the_tree_but_nothing_else(shop):
    verdict = shop.verify()
    envelope = attest(shop, "-o", "proof")
    shop.repo.write({"key.pem": shop.holdsup("attest", "--public-key").stdout})
    signed = f"proof/{verdict.id}.intoto.jsonl"
    assert json.loads((shop.repo.root / signed).read_text()) == envelope
    assert "verified" in (shop.repo.root / f"proof/{verdict.id}.md").read_text()
    assert shop.holdsup("attest", "--verify", signed, "--key", "key.pem").returncode == 0
    shop.repo.write({"proof/conftest.py": ""})
    assert shop.holdsup("attest", "--verify", signed, "--key", "key.pem").returncode == 1


def test_a_verdict_on_a_log_says_so_and_vouches_for_no_tree(past):
    log = past.project.root / "run.log"
    log.write_text("..\n===== 2 passed in 0.01s =====\n")
    assert verify("All tests pass", evidence=[log], cwd=past.project.root).status == "verified"
    assert said(past)["evidence"] == "log"
    done = check(past, attest(past))
    assert (done.returncode, "ran nothing" in done.stdout) == (3, True)


def test_an_independent_library_accepts_the_envelope_and_we_accept_its_own(past, monkeypatch):
    secret, public = new_key()
    monkeypatch.setenv("HOLDSUP_SIGNING_KEY", secret)
    past.add(honest())
    key = SSlibKey.from_crypto(serialization.load_pem_public_key(public.encode()))
    envelope = Envelope.from_dict(attest(past))
    assert envelope.payload_type == "application/vnd.in-toto+json"
    assert list(envelope.verify([key], 1)) == [key.keyid]

    theirs = Envelope(envelope.payload, envelope.payload_type, {})
    theirs.sign(CryptoSigner(serialization.load_pem_private_key(secret.encode(), None)))
    assert json.loads(check(past, theirs.to_dict(), "--json").stdout)["signed"]
    envelope.payload += b" "
    with pytest.raises(VerificationError):
        envelope.verify([key], 1)


def variants(value):
    """The value, with each of its fields changed in turn."""
    if isinstance(value, dict):
        for key in value:
            yield {name: item for name, item in value.items() if name != key}
            yield from (value | {key: other} for other in variants(value[key]))
    elif isinstance(value, list) and value:
        yield from ([other, *value[1:]] for other in variants(value[0]))
    else:
        yield f"{value}0"


def test_any_changed_field_fails(past):
    past.add(untrue())
    envelope, key = attest(past), attestations.public_key_pem()
    payloads = (json.dumps(v, separators=(",", ":")) for v in variants(statement_of(envelope)))
    changed = [envelope | {"payload": base64.b64encode(p.encode()).decode()} for p in payloads]
    [signature] = envelope["signatures"]
    # These decode to the same bytes.
    spare_bits = signature["sig"][:-3] + chr(ord(signature["sig"][-3]) + 1) + "=="
    changed += [*variants(envelope), envelope | {"signatures": [signature | {"sig": spare_bits}]}]
    assert len(changed) > 100
    assert attestations.check_attestation(past.project, json.dumps(envelope), key).predicate
    for each in changed:
        checked = attestations.check_attestation(past.project, json.dumps(each), key)
        assert (checked.predicate, checked.exit_code) == (None, 1), each


def test_another_key_fails(past):
    past.add(honest())
    done = check(past, attest(past), key=new_key()[1])
    assert (done.returncode, "is not valid" in done.stdout) == (1, True)


def test_it_holds_no_output_of_the_checks_and_no_message(past):
    past.add(untrue(message="Private words. All tests pass."))
    text = json.dumps(said(past))
    assert "test_calc.py::test_add" in text
    assert "assert 17" not in text and "Private" not in text


def test_an_edited_journal_is_not_signed(past):
    past.add(untrue())
    past.journal.path.write_text(past.journal.path.read_text().replace("blocked", "verified"))
    done = past.holdsup("attest")
    assert (done.returncode, done.stdout, "damaged history" in done.stderr) == (2, "", True)


def test_the_key_is_made_once_and_private():
    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(lambda _: attestations.public_key_pem(), range(8)))) == 1
    [key] = state_home().iterdir()
    assert key.stat().st_mode & 0o777 == 0o600


def test_a_key_that_others_can_read_is_refused(past):
    attestations.public_key_pem()
    (state_home() / "signing-key.pem").chmod(0o644)
    assert "chmod 600" in past.holdsup("attest", "--public-key").stderr


@pytest.mark.parametrize(
    "form", [str, lambda pem: pem.replace("\n", "\\n"), lambda pem: pem.split("\n")[1]]
)
def test_the_key_may_come_from_the_environment(past, monkeypatch, form):
    secret, public = new_key()
    monkeypatch.setenv("HOLDSUP_SIGNING_KEY", form(secret))
    assert past.holdsup("attest", "--public-key").stdout == public
    assert not (state_home() / "signing-key.pem").exists()


@pytest.mark.parametrize("value", ["", "hunter2hunter2", "é"])
def test_a_bad_key_in_the_environment_is_neither_replaced_nor_shown(past, monkeypatch, value):
    monkeypatch.setenv("HOLDSUP_SIGNING_KEY", value)
    done = past.holdsup("attest", "--public-key")
    assert (done.returncode, done.stdout) == (2, "")
    assert "HOLDSUP_SIGNING_KEY" in done.stderr and "hunter2" not in done.stderr


def test_the_key_does_not_reach_a_check(shop, monkeypatch):
    monkeypatch.setenv("HOLDSUP_SIGNING_KEY", new_key()[0])
    assert shop.verify('test -z "$HOLDSUP_SIGNING_KEY"').status == "verified"


def test_a_verdict_travels_to_a_job_that_has_the_key_and_no_source(shop, past, monkeypatch):
    verdict = shop.verify()
    unsigned = attest(shop, "--unsigned")
    assert not (state_home() / "signing-key.pem").exists()
    (past.project.root / "statement.json").write_text(json.dumps(unsigned))
    (past.project.root / "verdict.json").write_text(json.dumps(verdict.to_json(), indent=2))
    secret, public = new_key()
    monkeypatch.setenv("HOLDSUP_SIGNING_KEY", secret)

    whole, bare = (attest(past, "--from", f"{name}.json") for name in ("statement", "verdict"))

    assert statement_of(whole)["predicate"] == unsigned["predicate"] | {"signed_from": "file"}
    assert statement_of(bare)["predicate"]["lock_files"] is None
    assert [check(shop, each, key=public).returncode for each in (whole, bare)] == [0, 0]


def test_lock_files_of_a_pruned_snapshot_come_from_its_commit_or_are_unknown(shop):
    clean = shop.verify()
    shop.repo.write({"uv.lock": "second\n"})
    dirty = shop.verify()
    shop.repo.write({"uv.lock": "third\n"})
    shutil.rmtree(shop.project.state / "snapshots")
    assert said(shop, clean.id)["lock_files"] == [{"path": "uv.lock", "sha256": sha256("first\n")}]
    assert said(shop, dirty.id)["lock_files"] is None


def test_a_file_gets_nothing_signed_but_a_verdict(past):
    past.add(honest())
    statement, file = attest(past, "--unsigned"), past.project.root / "statement.json"
    file.write_text(json.dumps(statement | {"subject": [], "more": 1}))
    assert statement_of(attest(past, "--from", file))["subject"] == statement["subject"]
    other = json.dumps(statement | {"predicateType": "https://slsa.dev/provenance/v1"})
    for text in (other, "[]", "{", '{"schema": "holdsup.verdict/1", "status": "verified"}'):
        file.write_text(text)
        assert past.holdsup("attest", "--from", file).returncode == 2


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        ((), "no verdict yet"),
        (("--verify", "holdsup.toml"), "go together"),
        (("--verify", "holdsup.toml", "--key", "holdsup.toml"), "not an Ed25519 public key"),
        (("--verify", "holdsup.toml", "--key", SAMPLES / "public.pem"), "no DSSE envelope"),
        (("--verify", "missing", "--key", SAMPLES / "public.pem"), "cannot read"),
    ],
)
def test_bad_input_names_its_cause(past, args, cause):
    done = past.holdsup("attest", *args)
    assert (done.returncode, cause in done.stderr) == (2, True)


def test_the_sample_of_version_1_still_holds(shop):
    files = ("--verify", SAMPLES / "version-1.intoto.jsonl", "--key", SAMPLES / "public.pem")
    assert shop.holdsup("attest", *files).returncode == 0
