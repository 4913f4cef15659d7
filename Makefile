# Needs only Python 3.11 or newer, and make. Name another Python with: make lab PYTHON=python3.12
PYTHON ?= python3
BIN := .venv/bin

.PHONY: lab fetch test lint notebooks bench

lab: .venv/installed  ## Open the Grimm walkthrough. Pass options with ARGS="--port=9000".
	$(BIN)/ctm lab $(ARGS)

fetch: .venv/installed  ## Put every data set in the folder ctm-data, for a class with no network.
	$(BIN)/ctm fetch ctm-data

# Two workers share the cores, so the matrix library gets one thread. tests/conftest.py sets the order.
test: .venv/installed-tests  ## Run the tests, every notebook among them. For one worker: ARGS=-n0.
	OPENBLAS_NUM_THREADS=1 $(BIN)/python -m pytest -n2 --dist=loadgroup --no-loadscope-reorder $(ARGS)

lint: .venv/installed-tests  ## Check style everywhere, and types in the package.
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

notebooks: .venv/installed-tests  ## Save fresh outputs in the notebooks. Needs Chromium and a CJK font.
	$(BIN)/python tools/refresh_notebooks.py $(ARGS)

bench: .venv/installed-tests .peers/installed  ## Measure against the peers. Choose with ARGS="som".
	$(BIN)/python benchmarks/run.py $(ARGS)

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(0 if sys.version_info >= (3, 11) else "Python 3.11 or newer is needed. Name one, as in: make lab PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	@echo "Installing. The first time, this takes a little while."
	$(BIN)/python tools/install.py --editable .
	@touch $@

# The tests start many processes that load most of the environment, so all of it is compiled.
.venv/installed-tests: pyproject.toml | $(BIN)/python
	@echo "Installing. The first time, this takes about a minute."
	UV_COMPILE_BYTECODE=1 $(BIN)/python tools/install.py --editable '.[test]'
	@touch $@ .venv/installed

# The peers live apart from the project. torch goes first, so that pip keeps this version.
.peers/installed: benchmarks/peers.txt
	$(PYTHON) -m venv .peers
	.peers/bin/python -m pip install --quiet torch==2.13.0
	.peers/bin/python -m pip install --quiet --requirement $<
	@touch $@
