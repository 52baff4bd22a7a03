# Every target works alone on a fresh machine with Python 3.11 to 3.14: it first makes .venv from pinned versions.

PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt

.PHONY: train test test-browser test-ray test-bounds test-floors test-ecosystem docs format bench

train: .venv/train.ready
	$(BIN)/kq train $(ARGS)

test: .venv/dev.ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses logical --maxprocesses 4 --dist loadfile $(ARGS)

# Compiled games of every scenario, with each array index checked.
test-bounds: .venv/dev.ready
	NUMBA_BOUNDSCHECK=1 $(BIN)/python benchmarks/soak.py $(ARGS)

test-floors: .venv-floors/ready
	.venv-floors/bin/python -m pytest -m floors tests/install

# Needs Chromium and Firefox on the PATH.
test-browser: .venv/dev.ready
	$(BIN)/pytest -m browser

test-ray: .venv/dev.ready
	$(BIN)/pytest -m ray

# The other libraries' pins conflict with ours and with each other's, so their examples get two more environments.
test-ecosystem: .venv-ecosystem/ready .venv-agilerl/ready
	OMP_NUM_THREADS=1 .venv-ecosystem/bin/pytest -m ecosystem tests/examples
	OMP_NUM_THREADS=1 .venv-agilerl/bin/pytest -m agilerl tests/examples

# The manual as a site, in site/. A broken link or reference fails it.
docs: .venv/dev.ready
	$(BIN)/mkdocs build --strict

format: .venv/dev.ready
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .

# The tables of docs/speed.md. ARGS may name sections: see benchmarks/speed.py --help.
bench: .venv/dev.ready .venv-peers/ready
	$(BIN)/python benchmarks/speed.py --peers .venv-peers/bin/python $(ARGS)

.venv/train.ready: pyproject.toml constraints.txt
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(INSTALL) --editable '.[train]'
	touch $@

.venv/dev.ready: .venv/train.ready requirements-dev.txt
	$(INSTALL) --editable '.[train,serve,ray]' --requirement requirements-dev.txt
	touch $@

.venv-ecosystem/ready: pyproject.toml examples/requirements.txt examples/requirements-no-deps.txt
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/python -m pip install --quiet --no-compile --editable . --requirement examples/requirements.txt
	$(@D)/bin/python -m pip install --quiet --no-deps --requirement examples/requirements-no-deps.txt
	touch $@

.venv-agilerl/ready: pyproject.toml examples/requirements-agilerl.txt
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/python -m pip install --quiet --no-compile --editable . --requirement examples/requirements-agilerl.txt
	touch $@

.venv-floors/ready: pyproject.toml .ci/install-floors | .venv/dev.ready
	.ci/install-floors $(BIN)/uv .venv-floors
	touch $@

.venv-peers/ready: benchmarks/peers/requirements.txt
	$(PYTHON) -m venv .venv-peers
	.venv-peers/bin/python -m pip install --quiet --requirement $<
	touch $@
