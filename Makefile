PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed

.PHONY: install study test lint kernels lock

install: $(INSTALLED)

$(INSTALLED): pyproject.toml requirements.lock
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint requirements.lock --editable ".[test]"
	touch $@

study: install
	$(BIN)/azrun study quick

# The kernels are compiled first, so that the test processes do not each compile them.
test: install
	$(MAKE) --no-print-directory --jobs=2 lint kernels
	$(BIN)/pytest --numprocesses=auto --maxprocesses=4 --dist=loadfile

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/mypy

kernels: install
	$(BIN)/python -c "from azrun.workers.warmup import warm_up; warm_up()"

lock:
	head -n 1 requirements.lock > requirements.lock.new
	$(BIN)/python -m pip freeze --exclude-editable | sed 's/+cpu$$//' >> requirements.lock.new
	mv requirements.lock.new requirements.lock
