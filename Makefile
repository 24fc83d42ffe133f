PYTHON ?= python3
GAME ?= cluedo
BOTS ?= 3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt

.PHONY: play test lint format proto lock

play: .venv/.play ## Play against bots; GAME=diamond-city and BOTS=5 change the table
	@$(BIN)/whodunnit play $(GAME) --bots $(BOTS)

test: lint ## Every check that needs only Python
	$(BIN)/pytest -n 2 --dist loadfile

lint: .venv/.dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo
	$(BIN)/buf lint
	$(BIN)/buf format --diff --exit-code

format: .venv/.dev
	$(BIN)/ruff check --fix-only --quiet
	$(BIN)/ruff format --quiet
	$(BIN)/buf format --write

proto: .venv/.dev ## Regenerate the stubs
	$(BIN)/python protos/generate.py

lock: .venv/.dev ## Pin the dependencies of pyproject.toml
	$(BIN)/uv pip compile --quiet --universal --no-header --no-annotate --python-version 3.11 \
		--all-extras pyproject.toml -o constraints.txt

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and \
		"Whodunnit needs Python 3.11 or newer. Name one: make PYTHON=python3.12")'
	@$(PYTHON) -m venv .venv || { rm -rf .venv; exit 1; }

.venv/.play: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing Whodunnit into .venv ..."
	@$(INSTALL) -e .
	@touch $@

.venv/.dev: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing Whodunnit and its test tools into .venv ..."
	@$(INSTALL) -e '.[dev]'
	@touch $@ .venv/.play

# Suites that need more than Python keep their targets beside their files.
include $(wildcard deploy/*.mk tests/*/*.mk)
