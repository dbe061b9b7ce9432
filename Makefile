PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready
DEV_READY := .venv/.dev-ready
# Each file stays in one process, because cells share a kernel and tests share fixtures.
PYTEST := $(BIN)/python -m pytest -n auto --dist loadfile
LOCK := uv pip compile pyproject.toml --universal --python-version 3.11 --no-annotate \
	--custom-compile-command "make lock" --quiet

.PHONY: all setup setup-dev test test-all test-slow test-sweeps test-book test-install \
	lint docs history benchmark lock vendor
# Each test target already uses every core.
.NOTPARALLEL:

all: $(READY)
	$(BIN)/course book
	$(BIN)/course demo

setup: $(READY)

setup-dev: $(DEV_READY)

$(READY): requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or newer is needed. Try: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -r requirements.txt
	$(BIN)/python -m pip install --quiet --no-deps --editable .
	touch $@

$(DEV_READY): $(READY) requirements-dev.txt
	$(BIN)/python -m pip install --quiet -r requirements.txt -r requirements-dev.txt
	touch $@

test: $(DEV_READY)
	$(PYTEST) -m "not sweep" --ignore tests/browser tests solutions

test-all: test test-slow

# What `make test` leaves out, in one run. Building the site runs every chapter.
test-slow: $(DEV_READY)
	$(PYTEST) -m sweep --no-loadscope-reorder tests

test-sweeps: $(DEV_READY)
	$(PYTEST) -m sweep --ignore tests/browser --ignore tests/install tests

test-book: $(DEV_READY)
	$(PYTEST) chapters tests/browser

test-install: $(DEV_READY)
	$(BIN)/python -m pytest -n auto tests/install

lint: $(DEV_READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: $(READY)
	$(BIN)/python -m autograde.reference > docs/commands.md

# Needs a full clone.
history: $(READY)
	$(BIN)/python -m autograde.upstream.from_git

benchmark: $(DEV_READY)
	$(BIN)/python -m benchmarks.fits
	$(BIN)/python -m benchmarks.mutants
	$(BIN)/python -m benchmarks.diagnosis --time
	$(BIN)/python -m benchmarks.grading
	$(BIN)/python -m benchmarks.marking
	$(BIN)/python -m benchmarks.copying
	$(BIN)/course book --host-python && $(BIN)/python -m benchmarks.pages

# Needs uv. The second lock is a subset of the first, at the same versions.
lock:
	$(LOCK) --all-extras --output-file requirements-dev.txt
	$(LOCK) --extra notebooks --constraint requirements-dev.txt --output-file requirements.txt

# Needs npm. Rebuilds the site's editor and fonts from the versions in autograde/site/vendor.
vendor:
	rm -rf _build/vendor && mkdir -p _build && cp -R autograde/site/vendor _build/vendor
	cd _build/vendor && npm ci --silent && node build.mjs ../../autograde/site/static
