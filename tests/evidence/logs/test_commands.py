import pytest

from holdsup.evidence.logs import runners_named


@pytest.mark.parametrize(
    ("command", "names"),
    [
        (".venv/bin/pytest -q | tail -5", "pytest"),
        ("CI=1 timeout 60s python3.12 -u -m pytest", "pytest"),
        ("'/my env/bin/python' -W error -m unittest discover", "unittest"),
        ("$PYTHON -m pytest", "pytest"),
        ("uv run --with pytest --python 3.12 ruff check .", "ruff"),
        ("poetry run coverage run -m pytest && poetry run mypy .", "pytest mypy"),
        ("cd web && npx --yes jest@29; pnpm --filter web exec tsc", "jest tsc"),
        ("node --experimental-vm-modules node_modules/jest/bin/jest.js", "jest"),
        ("node --import tsx --test", "node:test"),
        ("cross-env NODE_ENV=test c8 mocha", "mocha"),
        ("bash -ec 'go vet ./... && go test ./...'", "go"),
        ("cargo +nightly test; cargo nextest run; bun test", "cargo nextest bun"),
        ("./mvnw -B verify\n./gradlew :app:test\ndotnet test", "maven gradle dotnet"),
        ("bundle exec rspec || vendor/bin/phpunit", "rspec phpunit"),
        ("# pytest is slow\nif true; then\n  flake8 \\\n  src\nfi", "flake8"),
        ("echo 'run pytest; jest'", ""),
        ("pip install pytest && grep -r jest .", ""),
        ("command -v pytest; which jest; pytest --version", ""),
        ("python scripts/check.py pytest", ""),
        ("go build ./test; cargo build --tests; cargo test --no-run; ruff format .", ""),
        ("mvn package -DskipTests; gradle build -x test", ""),
        ("bun run test; npm test; node build.js --test", ""),
        ('echo "never closed', ""),
    ],
)
def test_only_what_is_invoked_is_named(command, names):
    assert [runner.name for runner in runners_named(command)] == names.split()


@pytest.mark.parametrize(
    ("command", "kind", "silent"),
    [
        ("pytest -q", "tests", False),
        ("mvn -q test", "tests", True),
        ("ruff check", "lint", False),
        ("ruff check --quiet", "lint", True),
        ("eslint .", "lint", True),
        ("tsc --noEmit", "types", True),
    ],
)
def test_a_runner_knows_its_kind_and_whether_silence_is_success(command, kind, silent):
    (runner,) = runners_named(command)
    assert (runner.kind, runner.silent_when_clean) == (kind, silent)
