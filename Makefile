PYTHON ?= python3
BIN = .venv/bin
# Only Python is needed, but uv is used where it is installed, because it is much quicker.
INSTALL = $(if $(shell command -v uv),uv pip install --python $(BIN)/python,$(BIN)/python -m pip install)

.PHONY: demo test lint

demo: .venv/installed
	$(BIN)/inkcase demo

test: .venv/installed
	$(BIN)/pytest -q --numprocesses 2

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

.venv/installed: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(0 if (3, 11) <= sys.version_info < (3, 15) else "Inkcase needs Python 3.11 to 3.14.")'
	$(PYTHON) -m venv .venv
	$(INSTALL) --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@
