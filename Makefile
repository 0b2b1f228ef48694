PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed
DEV_INSTALLED := .venv/dev-installed
# Release 1.0.
RELEASE := 8bcbc6c

.PHONY: demo test bench chaos corpus lint generate

demo: $(INSTALLED)
	@$(BIN)/referee demo

# Tests start the command hundreds of times, and under PYTHONDONTWRITEBYTECODE each would compile it again.
# They also wait a good deal, so three workers fill two cores.
test: $(DEV_INSTALLED)
	$(BIN)/python -m compileall -q referee store replay clients -x node_modules
	$(BIN)/pytest -n 3 --dist worksteal

bench: $(INSTALLED)
	$(BIN)/python -m benchmarks.throughput
	$(BIN)/python -m benchmarks.hall
	$(BIN)/python -m benchmarks.stalls
	$(BIN)/python -m benchmarks.against_release $(RELEASE)
	$(BIN)/python -m benchmarks.signed
	$(BIN)/python -m benchmarks.scale
	$(BIN)/python benchmarks/precious_memories.py 100
	$(BIN)/python benchmarks/tournament.py
	$(BIN)/python -m benchmarks.importing
	$(BIN)/python -m benchmarks.library

chaos: $(INSTALLED)
	$(BIN)/python -m chaos

corpus: $(INSTALLED)
	test -d build/corpus || { rm -rf build/unfinished && $(BIN)/python -m corpus make $(RELEASE) build/unfinished && mv build/unfinished build/corpus; }
	$(BIN)/python -m corpus check build/corpus

lint: $(DEV_INSTALLED)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/buf lint
	@fresh=$$(mktemp -d) && scripts/generate.sh $$fresh && diff -r -x __pycache__ $$fresh/referee/v1 referee/v1 \
		&& rm -r $$fresh || { echo "referee/v1 is out of date: run 'make generate'"; exit 1; }

generate: $(DEV_INSTALLED)
	scripts/generate.sh

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "referee needs Python 3.11 or later: try make PYTHON=python3.11")'
	@$(PYTHON) -m venv .venv

$(INSTALLED): pyproject.toml | $(BIN)/python
	@echo "Installing referee into .venv"
	@$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	@touch $@

$(DEV_INSTALLED): pyproject.toml | $(BIN)/python
	@echo "Installing referee and its development tools into .venv"
	@$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev]'
	@touch $@ $(INSTALLED)
