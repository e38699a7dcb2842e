PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed
TOOLS := .venv/test-tools
PIP := $(BIN)/python -m pip install --quiet --no-compile --constraint requirements.lock

.PHONY: install study test lint kernels lock

install: $(INSTALLED)

$(INSTALLED): pyproject.toml requirements.lock
	$(PYTHON) -m venv .venv
	$(PIP) --editable .
	touch $@

$(TOOLS): $(INSTALLED)
	$(PIP) --editable ".[test]"
	touch $@

study: install
	$(BIN)/azrun study quick

# The kernels are compiled first, so that the test processes do not each compile them. The files
# keep their order, which ends in quick ones, so that no process is left alone with a slow one.
test: $(INSTALLED)
	$(MAKE) --no-print-directory --jobs=2 lint kernels
	$(BIN)/pytest --numprocesses=auto --maxprocesses=4 --dist=loadfile --no-loadscope-reorder

lint: $(TOOLS)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/mypy

kernels: install
	$(BIN)/python -c "from azrun.workers.warmup import warm_up; warm_up()"

lock: $(TOOLS)
	head -n 1 requirements.lock > requirements.lock.new
	$(BIN)/python -m pip freeze --exclude-editable | sed 's/+cpu$$//' >> requirements.lock.new
	mv requirements.lock.new requirements.lock
