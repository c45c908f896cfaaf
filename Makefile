# Needs make and Python 3.11 or later, and npm for a target that names node_modules. Each target installs the rest.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
PYTEST := $(BIN)/python -m pytest -n auto --maxprocesses 4 --dist worksteal

.PHONY: play site test test-slow check bench soak windows picture pages

play: $(VENV)/.play
	$(BIN)/bzzz $(ARGS)

site: $(VENV)/.play node_modules
	$(BIN)/python -m bzzz.browser.build build/site

test: $(VENV)/.all
	$(PYTEST) -m "not slow" $(ARGS)

test-slow: $(VENV)/.all node_modules
	$(PYTEST) -m slow $(ARGS)

check: $(VENV)/.all node_modules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	node_modules/.bin/tsc
	node_modules/.bin/biome check --error-on-warnings
	@# Biome cannot break a template or a comment, so it lets their long lines pass.
	! LC_ALL=C.UTF-8 grep -rnE --include='*.js' --include='*.css' --exclude-dir=vendor '.{121}' src/bzzz/client

bench: $(VENV)/.bench node_modules
	$(BIN)/python -m bench $(ARGS)

soak: $(VENV)/.all
	BZZZ_KILLS=100 $(BIN)/python -m pytest -m soak -s $(ARGS)

windows: $(VENV)/.all
	$(BIN)/python -m tests.windows.environment
	BZZZ_NO_SKIPS=1 $(BIN)/python -m pytest tests/windows $(ARGS)

pages: $(VENV)/.play
	$(BIN)/python -m tests.manual.rules_pages

picture: $(VENV)/.all
	$(BIN)/python -m tests.browser.pictures --readme
	$(BIN)/python -m tests.browser.app_icons

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "BZZZ needs Python 3.11 or later: try make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.play: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable ".[lab]"
	@touch $@

$(VENV)/.all: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable ".[lab,research,postgres,dev]"
	@touch $@ $(VENV)/.play

$(VENV)/.bench: $(VENV)/.all
	$(BIN)/pip install --quiet --editable ".[bench]"
	@touch $@

node_modules: package.json
	npm install --no-package-lock --no-audit --no-fund
	@touch $@
