PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)

.PHONY: run test lint reference

run: .venv/product
	$(BIN)/neatarena watch light-seeking

test: .venv/tools
	$(BIN)/pytest -q -n auto

lint: .venv/tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/pyright --pythonpath $(BIN)/python

reference: .venv/tools
	$(BIN)/python docs/generate.py

.venv/product: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/tools: .venv/product
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@
