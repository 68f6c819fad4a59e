PYTHON ?= python3
BIN := .venv/bin
PARTS := claims cli core evidence gate history tui verdicts wrapper
# CI adds --no-skips.
PYTEST_FLAGS ?=

.PHONY: demo test test-slow test-agents lint bench constraints bytecode

demo: .venv/installed
	@$(BIN)/holdsup demo

test: bytecode
	$(BIN)/pytest -n auto --dist worksteal -m 'not agents and not slow' $(PYTEST_FLAGS)

test-slow: bytecode
	$(BIN)/pytest -n auto --dist worksteal -m 'slow and not agents' $(PYTEST_FLAGS)

test-agents: bytecode
	sh tests/agents/install.sh
	$(BIN)/pytest -m agents $(PYTEST_FLAGS)

# The tests start holdsup hundreds of times. Under PYTHONDONTWRITEBYTECODE, each start would
# compile every file that has changed since the install.
bytecode: .venv/installed-dev
	@$(BIN)/python -m compileall -q $(PARTS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/basedpyright
	$(BIN)/lint-imports

each = set -e; for name in $(1); do echo "== $$name"; $(BIN)/python benchmarks/$$name.py; done

# The benchmarks on real repositories take a clone; docs/benchmarks.md has their commands.
bench: .venv/installed-dev
	sh tests/agents/install.sh
	$(PYTHON) -m venv .tools/peers
	.tools/peers/bin/pip install --quiet cngx==0.2.0 greenlock pytest
	$(BIN)/python benchmarks/claims_speed.py --cngx-python .tools/peers/bin/python
	$(BIN)/python benchmarks/log_speed.py --cngx .tools/peers/bin/cngx
	$(call each,history_tools_speed audit_memory drift_simulation soak)
	$(BIN)/python benchmarks/gate_cost.py --greenlock $(CURDIR)/.tools/peers/bin/greenlock
	$(call each,verify_overhead clean_cost portable_cost new_test_cost wrap_speed next_prompt)
	$(call each,snapshot_speed impact_speed history_speed scaling)

# Pin what pyproject.toml resolves to today. It holds Intel Macs to an older cryptography.
constraints:
	$(PYTHON) -m venv --clear .tools/resolve
	.tools/resolve/bin/pip install --quiet '.[dev]'
	.tools/resolve/bin/pip list --format=freeze --exclude holdsup --exclude pip \
		| sed '/^cryptography==/s/$$/; sys_platform != "darwin" or platform_machine != "x86_64"/' > constraints.txt

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "holdsup needs Python 3.11 or newer: run make with PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/pip install --quiet --constraint constraints.txt --editable .
	@$(BIN)/python -m compileall -q $(PARTS)
	@touch $@

.venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	@$(BIN)/python -m compileall -q $(PARTS)
	@touch $@ .venv/installed
