# Each target sets up .venv first. To choose the Python: make serve PYTHON=python3.15

PYTHON ?= python3
PYTHON_VERSION := $(shell cat .python-version)
IS_PINNED_PYTHON := grep -qF 'Python $(PYTHON_VERSION).'
BIN := .venv/bin
READY := .venv/.installed
PYTEST := $(BIN)/pytest --numprocesses=auto --maxprocesses=4

.PHONY: serve build lab test test-all lint references requirements renderer setup

serve: $(READY)  # build the book and serve it; PORT=8123 chooses the port
	$(BIN)/islands-glm serve $(if $(PORT),--port $(PORT))

build: $(READY)  # build the book into _build/html
	$(BIN)/islands-glm build

lab: $(READY)  # write the chapters to notebooks/ and open them in JupyterLab
	$(BIN)/islands-glm notebooks notebooks
	$(BIN)/jupyter lab notebooks

test: $(READY)  # every test but the exhaustive sweeps
	$(PYTEST) -m "not exhaustive"

test-all: test  # those, then the sweeps, on the book that those built
	ISLANDS_GLM_SITE=$(or $(ISLANDS_GLM_SITE),_build/html) $(PYTEST) -m exhaustive

lint: $(READY)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

references: $(READY)  # refresh the stored outputs that nbval compares the chapters with
	$(BIN)/python tests/support/references.py

requirements: $(READY)  # pin what pyproject.toml asks for, for every system at once
	$(BIN)/uv pip compile pyproject.toml --all-extras --universal --python-version $(PYTHON_VERSION) \
		--no-annotate --quiet --custom-compile-command "make requirements" \
		--output-file requirements.txt
	echo "-e ." >> requirements.txt

renderer:  # rebuild the live figures' script; needs Node
	cd renderer && npm ci && npm run build

setup: $(READY)

$(READY): requirements.txt pyproject.toml .python-version
	@$(PYTHON) -V | $(IS_PINNED_PYTHON) || test -x $(BIN)/pip || \
		{ echo "The pinned libraries need Python $(PYTHON_VERSION): name it with PYTHON=..."; exit 1; }
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	@$(BIN)/python -V | $(IS_PINNED_PYTHON) || \
		{ echo ".venv does not hold Python $(PYTHON_VERSION): delete it, and run make again."; exit 1; }
	$(BIN)/python -m pip install --disable-pip-version-check --requirement requirements.txt
	touch $@
