"""An examiner is a shell line here. tests/agents has the real agents."""

import json
import os
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pytest

from holdsup.core.project import state_home, write_private
from holdsup.core.records import Cost, as_json
from holdsup.verdicts.exams import orders
from holdsup.verdicts.exams.order_book import Entry
from holdsup.wrapper.tap.routes import routes_for
from support.orders import REQUEST, Ordering, eventually, has_ended
from support.repos import FIXTURES, HOLDSUP
from support.terminals import reset_signals

WRITES = 'echo "assert f(617) == 1234" > "$HOLDSUP_EXAM/test_exam.py"'


@pytest.fixture
def desk(repo):
    return Ordering(repo)


class Slow:
    """An examiner that tells who it is, and writes its test when it is let go on."""

    def __init__(self, folder):
        self._runs, self._go = folder / "runs", folder / "go"
        self.line = (
            f"echo $$ $PPID $PWD >> {self._runs}; "
            f"until [ -e {self._go} ]; do sleep 0.05; done; {WRITES}"
        )

    @property
    def runs(self):
        return self._runs.read_text().splitlines() if self._runs.exists() else []

    def started(self, count=1):
        """Its pid, its worker's, and its checkout."""
        eventually(lambda: len(self.runs) >= count)
        own, worker, checkout = self.runs[count - 1].split()
        return int(own), int(worker), Path(checkout)

    def go(self):
        self._go.touch()


@pytest.fixture
def slow(tmp_path):
    examiner = Slow(tmp_path)
    yield examiner
    examiner.go()


@pytest.mark.core
def test_an_examiner_gets_the_base_and_the_request_and_nothing_of_the_change(repo, monkeypatch):
    repo.write({".gitignore": ".env\n", ".env": "KEY=1"})
    (repo.root / "live").symlink_to(repo.root / "calc.py")
    (repo.root / "inner").symlink_to("calc.py")
    repo.commit("A message of the project's")
    desk = Ordering(repo)
    repo.write({"new.py": desk.CHANGE})
    repo.commit("The agent's message")
    monkeypatch.chdir(repo.root)
    withheld = {
        "PWD": repo.root, "OLDPWD": repo.root, "GIT_DIR": repo.root / ".git",
        "CLAUDE_PROJECT_DIR": repo.root, "ANY_FLAGS": f"-I{repo.root}/include",
        "GITHUB_EVENT_PATH": "/withheld", "CI_COMMIT_MESSAGE": "withheld", "GH_TOKEN": "withheld",
        "HOLDSUP_SIGNING_KEY": "withheld", "HOLDSUP_SESSION": "withheld",
        "HOLDSUP_CHANNEL": "withheld", "INPUT_CLAIM": "withheld",
    }  # fmt: skip
    kept = {"PYTHONPATH": f"{repo.root}/src:/opt/lib", "BESIDE": f"{repo.root}-notes"}
    own = {"ANTHROPIC_BASE_URL": "http://127.0.0.1:9/own"}
    tapped = routes_for(1, own, repo.root / "none").env
    for name, value in (withheld | kept | tapped).items():
        monkeypatch.setenv(name, str(value))

    seen = desk.files(
        desk.run(
            'empty=$(ls -A "$HOLDSUP_EXAM"); here=$PWD; ls -A > "$HOLDSUP_EXAM/files"; '
            '{ git log --all; git cat-file --batch-all-objects --batch | tr -cd " -~"; cat *; }'
            ' > "$HOLDSUP_EXAM/all"; env > "$HOLDSUP_EXAM/env"; cd "$HOLDSUP_EXAM"; cat > stdin; '
            'echo "$empty" > empty; echo "$here" > here; cp "$HOLDSUP_REQUEST" request; '
            'cp "$HOLDSUP_PROMPT" prompt'
        )
    )

    assert set(seen["files"].split()) == {".git", ".gitignore", "calc.py", "inner", "test_calc.py"}
    assert "def half" in seen["all"]
    assert desk.CHANGE not in seen["all"]
    assert "message" not in seen["all"]
    assert (seen["request"].strip(), seen["stdin"], seen["empty"].strip()) == (REQUEST, "", "")
    env = dict(line.partition("=")[::2] for line in seen["env"].splitlines())
    assert REQUEST in seen["prompt"]
    assert env["HOLDSUP_EXAM"] in seen["prompt"]
    assert "withheld" not in seen["env"]
    assert [name for name in env if str(repo.root) in env[name]] == ["BESIDE"]
    assert env["PYTHONPATH"] == "/opt/lib"
    assert {name: env[name] for name in tapped if name in env and "URL" in name} == own
    assert not Path(seen["here"].strip()).exists()


def test_the_checkout_is_outside_a_project_that_holds_the_temporary_folder(desk, monkeypatch):
    (desk.repo.root / "tmp").mkdir()
    monkeypatch.setenv("TMPDIR", str(desk.repo.root / "tmp"))
    seen = desk.files(desk.run('pwd > "$HOLDSUP_EXAM/here"'))
    assert str(desk.repo.root) not in seen["here"]


def test_an_exam_is_written_once_and_its_cost_is_given_once(desk, slow, monkeypatch):
    order = desk.order(slow.line)
    assert not orders.is_ready(desk.project, order)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: orders.place(desk.project, order), range(4)))
    slow.started()
    assert not orders.is_ready(desk.project, order)
    slow.go()
    first = desk.collect(order)
    orders.withdraw(desk.project, order)
    assert orders.is_ready(desk.project, order)
    again = desk.run(replace(order, seconds=99, tokens=5))

    assert list(desk.files(first)) == ["test_exam.py"]
    assert first.cost.seconds > 0
    assert again == replace(first, cost=None)
    assert len(slow.runs) == 1
    others = [replace(order, **{name: "other"}) for name in ("examiner", "request", "base")]
    keys = {order.key, *(each.key for each in others)}
    monkeypatch.setattr(orders, "prompt_for", lambda request, exam: f"A new prompt. {request}")
    assert len({*keys, order.key}) == 5


def test_only_place_tries_again_after_a_failure_or_garbage(desk, tmp_path):
    order = desk.order(f"echo >> {tmp_path}/runs; test -e {tmp_path}/mended && {WRITES}")
    assert "exited with code 1" in desk.collect(order).failure
    (tmp_path / "mended").touch()
    assert desk.collect(order).failure
    assert desk.run(order).digest
    orders.discard(desk.project, order)
    assert "of no use" in desk.collect(order).failure
    assert desk.run(order).digest
    shutil.rmtree(desk.project.state / "exams" / "papers")
    assert not orders.is_ready(desk.project, order)
    assert desk.files(desk.collect(order))
    assert (tmp_path / "runs").read_text() == "\n" * 4


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("no-such-examiner --go", "no-such-examiner"),
        ("printf '\\033[31mNot logged in\\n' >&2; exit 3", 'code 3. It said: "Not logged in"'),
        ('echo "bad key $MY_API_KEY"; exit 1', "bad key"),
        (f'{WRITES}; cat "$HOLDSUP_EXAM"/*; echo "617 gave 1234"; exit 1', "exited with code 1"),
        ("echo 'assert f(617) == 1234' | tee test_exam.py", "elsewhere than in the folder"),
        ('rmdir "$HOLDSUP_EXAM"; ln -s "$PWD" "$HOLDSUP_EXAM"', "removed or replaced"),
        ("kill -9 $$", "code 137"),
        ("aider", "aider cannot be the examiner"),
        ("cursor", "Cursor cannot be the examiner"),
    ],
)
def test_a_failure_gives_its_cause_and_no_test(desk, line, cause, monkeypatch):
    monkeypatch.setenv("MY_API_KEY", "x7Kq92LmZp41Rt")
    delivery = desk.run(line)
    assert cause in delivery.failure
    assert delivery.failure.isprintable()
    assert not any(word in delivery.failure for word in ("617", "test_exam", "x7Kq"))
    assert delivery.digest is None


def test_a_hook_in_the_checkout_is_quiet_even_without_our_variables(desk):
    prompt = '{"hook_event_name": "UserPromptSubmit", "session_id": "a", "prompt": "Add a sum."}'
    hook = f"echo '{prompt}' | env -i PATH=$PATH HOLDSUP_HOME={state_home()} {HOLDSUP} hook codex"
    assert desk.run(hook).failure is None
    assert not list(state_home().glob("projects/*/sessions"))
    subprocess.run(hook, shell=True, cwd=desk.repo.root, capture_output=True, check=True)
    assert list(state_home().glob("projects/*/sessions"))


def test_an_interrupted_verify_leaves_no_examiner(repo, slow, tmp_path):
    (tmp_path / "request").write_text(REQUEST)
    argv = [HOLDSUP, "verify", "--claim=Done.", "--request=../request", "--examiner", slow.line]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(argv, cwd=repo.root, preexec_fn=reset_signals, **quiet) as verify:
        examiner, _, checkout = slow.started()
        verify.send_signal(signal.SIGINT)
    eventually(lambda: has_ended(examiner) and not checkout.exists())


def test_an_examiner_may_find_nothing_to_test(desk):
    delivery = desk.run("echo 'No error to test.' | tee notes.txt")
    assert (delivery.digest, delivery.failure) == (None, None)


def test_links_and_special_files_are_not_followed_out_of_the_folder(desk):
    links = f"ln -s {desk.repo.root} out; ln -s {desk.repo.root}/calc.py .; ln -s . loop"
    delivery = desk.run(f'{WRITES}; cd "$HOLDSUP_EXAM"; {links}; mkfifo pipe; ln -s test* same.py')
    assert sorted(desk.files(delivery)) == ["same.py", "test_exam.py"]


def test_the_time_limit_ends_all_that_the_examiner_started(desk, tmp_path):
    line = f"sleep 600 & echo $! > {tmp_path}/child; {WRITES}; wait"
    delivery = desk.run(desk.order(line, seconds=1))
    assert "timed out after 1 s" in delivery.failure
    assert delivery.digest is None
    assert delivery.cost.seconds >= 1
    assert has_ended(int((tmp_path / "child").read_text()))


def test_a_killed_worker_leaves_no_examiner_and_no_wait(desk, slow):
    order = desk.order(slow.line)
    orders.place(desk.project, order)
    examiner, worker, checkout = slow.started()
    os.kill(worker, signal.SIGKILL)
    assert "was killed" in desk.collect(order).failure
    eventually(lambda: has_ended(examiner) and not checkout.exists())
    slow.go()
    assert desk.run(order).digest


def test_a_withdrawn_order_ends_and_can_be_placed_again_at_once(desk, slow):
    order = desk.order(slow.line)
    orders.place(desk.project, order)
    first, worker, checkout = slow.started()
    orders.withdraw(desk.project, order)
    orders.place(desk.project, order)
    eventually(lambda: has_ended(first) and has_ended(worker))
    assert not checkout.exists()
    slow.started(2)
    slow.go()
    assert desk.collect(order).digest


def test_an_amended_order_brings_its_cost_and_a_command_starts_empty(desk):
    line = f'ls "$HOLDSUP_EXAM" | grep . && exit 1; {WRITES}'
    first = desk.order(line)
    orders.place(desk.project, first)
    eventually(lambda: orders.is_ready(desk.project, first))
    assert desk.run(desk.order(line, "And more.", earlier=first)).digest
    assert desk.collect(first).cost is None


def test_the_cost_of_a_withdrawn_order_comes_with_the_next(desk, slow):
    order = desk.order(slow.line)
    orders.place(desk.project, order)
    _, worker, _ = slow.started()
    orders.withdraw(desk.project, order)
    eventually(lambda: has_ended(worker))
    assert desk.run("aider").cost.seconds > 0  # which itself never starts
    assert desk.collect(order) == orders.Delivery(failure=orders.WITHDRAWN)


@pytest.mark.core
def test_a_stored_order_opens_and_a_damaged_one_counts_as_none(desk):
    order = desk.order("unused")
    stored = Entry(desk.project, order.key).path
    write_private(stored, (FIXTURES / "exams" / "order-1.json").read_bytes())
    assert desk.collect(order) == orders.Delivery(cost=Cost(41.5, 120000, 3000, 0.21))
    for damaged in (b"", b"[]", b'{"format": 2, "is_over": true}'):
        stored.write_bytes(damaged)
        assert not orders.is_ready(desk.project, order)


def waiter(desk, order):
    code = (
        "import json, pathlib, sys\n"
        "from holdsup.core.project import Project\n"
        "from holdsup.verdicts.exams import orders\n"
        "project, order = Project.at(pathlib.Path()), orders.Order(**json.loads(sys.argv[1]))\n"
        "orders.place(project, order, tied=True)\n"
        "print(flush=True)\n"
        "sys.exit(orders.collect(project, order, lambda _: None).failure)\n"
    )
    argv = [sys.executable, "-c", code, json.dumps(as_json(order))]
    process = subprocess.Popen(argv, cwd=desk.repo.root, stdout=subprocess.PIPE)
    process.stdout.readline()
    return process


def test_a_tied_examiner_ends_with_a_caller_that_is_killed(desk, slow):
    with waiter(desk, desk.order(slow.line)) as caller:
        examiner, _, checkout = slow.started()
        caller.kill()
    eventually(lambda: has_ended(examiner) and not checkout.exists())


def test_one_caller_does_not_withdraw_what_another_wants(desk, slow):
    order = desk.order(slow.line)
    orders.place(desk.project, order, tied=True)
    with waiter(desk, order) as other:
        orders.withdraw(desk.project, order)
        slow.started()
        slow.go()
        assert other.wait() == 0
    assert len(slow.runs) == 1


def test_a_temporary_state_folder_is_not_made_again(desk, slow):
    orders.place(desk.project, desk.order(slow.line))
    examiner, worker, _ = slow.started()
    desk.project.state.rename(desk.project.state.with_name("gone"))
    eventually(lambda: has_ended(examiner) and has_ended(worker))
    assert not desk.project.state.exists()


def test_a_base_that_is_gone_is_a_failure(desk):
    assert "perhaps pruned" in desk.run(replace(desk.order(WRITES), base="1" * 40)).failure
