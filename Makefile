PYTHON ?= python3
BIN := .venv/bin

.PHONY: chat test lint setup

chat: .venv/.installed
	@$(BIN)/tutee

test: .venv/.installed-dev
	$(BIN)/pytest -n 2 --dist loadfile

lint: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

setup: .venv/.installed-dev

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing Tutee into .venv. This takes a few minutes, once." >&2
	@$(BIN)/pip install --quiet --constraint constraints.txt --editable . >&2
	@touch $@

.venv/.installed-dev: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/pip install --quiet --constraint constraints.txt --editable ".[dev]"
	@touch $@ .venv/.installed
