PYTHON ?= python3
BIN := .venv/bin
BENCHMARKS := $(basename $(notdir $(shell grep -l __main__ benchmarks/*.py)))

.PHONY: run test lint bench catalogue manual screenshot

run: .venv/installed
	$(BIN)/streamlit run app.py --server.address 127.0.0.1

test: .venv/installed-dev
	$(BIN)/pytest -n 2 --dist loadfile

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/deno fmt --check
	$(BIN)/deno lint
	$(BIN)/deno check pca_lens/present/explorer/assets/*.js pca_lens/web/assets/parts.js

bench: .venv/installed-dev
	for name in $(BENCHMARKS); do $(BIN)/python -m benchmarks.$$name || exit; done

catalogue: .venv/installed-dev
	$(BIN)/python -m scripts.catalogue $(NEW)

manual: .venv/installed-dev
	$(BIN)/python -m scripts.manual

screenshot: .venv/installed-dev
	$(BIN)/python -m scripts.screenshot

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "PCA Lens needs Python 3.11 or newer, and $(PYTHON) is %d.%d. Name another, as in: make run PYTHON=python3.12" % sys.version_info[:2])'
	$(PYTHON) -m venv .venv

.venv/installed: requirements.txt | $(BIN)/pip
	$(BIN)/pip install --quiet -r requirements.txt
	touch $@

.venv/installed-dev: requirements.txt requirements-dev.txt requirements-dask.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --editable ".[dev,dask]"
	touch $@
