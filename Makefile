# Each target does its own set-up. PYTHON names the interpreter (3.11 or later).
PYTHON ?= python3
BIN := .venv/bin
WEB := clients/web
export PATH := $(CURDIR)/.tools/bin:$(PATH)
# The tests start hundreds of processes, and each would compile every module again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test test-long test-fast test-firefox check-web lint format web lock check-wheels check-package
.PHONY: random-fights disturbances mutants chaos bench bench-quick tools

run: .venv/.runtime
	$(BIN)/haymaker serve $(FLAGS)

test:
	$(MAKE) --no-print-directory -j2 lint check-web
	$(BIN)/pytest --numprocesses=3 --dist=worksteal -m "not long"

# Every Python test, and five times as many examples for the fuzzers.
test-long: tools
	HAYMAKER_TEST_FUZZ=5 $(BIN)/pytest --numprocesses=3 --dist=worksteal --timeout=600 $(FLAGS)

# The rules and the referee, with no server, Redis or browser.
test-fast: .venv/.development
	$(BIN)/pytest --numprocesses=2 $(addprefix tests/,kernel flurry aftermath freeform referee) \
		tests/pins/test_corpus.py $(FLAGS)

# Playwright 1.66 needs a BiDi command that Firefox 157 still lacks, so this has its own copy.
FIREFOX_DRIVER := .tools/playwright-1.60.0
test-firefox: tools $(FIREFOX_DRIVER)
	HAYMAKER_TEST_BROWSER=firefox PYTHONPATH=$(FIREFOX_DRIVER) $(BIN)/pytest tests/browser $(FLAGS)

$(FIREFOX_DRIVER): | .venv/.development
	$(BIN)/python -m uv pip install --quiet --target $@ playwright==1.60.0

check-web: tools
	cd $(WEB) && npm run --silent check

# Packs the TypeScript library, installs it in an empty project, and plays a fight with it.
check-package: tools
	cd $(WEB) && npm test --silent -- test/package.slow.ts

lint: .venv/.development
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

format: .venv/.development
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .

# After a change to the protocol or the pages. Both results are committed.
web: tools
	cd $(WEB) && npm run generate && npm run build

# After a change to the dependencies in pyproject.toml.
LOCK := $(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate
lock: .venv/.development
	$(LOCK) pyproject.toml --group dev --output-file requirements-dev.lock
	$(LOCK) pyproject.toml --constraint requirements-dev.lock --output-file requirements.lock
	$(MAKE) --no-print-directory check-wheels

# `make run` must need no compiler on any of these.
PLATFORMS := x86_64-manylinux_2_28 aarch64-manylinux_2_28 x86_64-pc-windows-msvc \
	x86_64-apple-darwin aarch64-apple-darwin
check-wheels: .venv/.development
	for platform in $(PLATFORMS); do \
		$(BIN)/uv pip install --quiet --dry-run --target .tools/no-packages --only-binary :all: \
			--python-platform $$platform --requirement requirements.lock || exit; \
	done

random-fights: .venv/.development
	$(BIN)/python -m tests.properties.many_fights $(FLAGS)

disturbances: tools
	$(BIN)/python -m tests.disturbances $(FLAGS)

mutants: .venv/.development
	$(BIN)/python -m tests.mutants --commit da229f7

chaos: .venv/.development
	tests/get_redis.sh
	$(BIN)/python -m tests.chaos --faults 200 $(FLAGS)

bench: .venv/.development bench/peers/node_modules/.package-lock.json
	tests/get_redis.sh
	tests/get_browser.sh
	$(BIN)/python -m bench $(FLAGS)

bench-quick: .venv/.development bench/peers/node_modules/.package-lock.json
	tests/get_redis.sh
	@$(BIN)/python -m bench --quick

tools: .venv/.development
	tests/get_redis.sh
	tests/get_proxy.sh
	tests/get_browser.sh
	tests/get_generator.sh
	$(MAKE) --no-print-directory $(WEB)/node_modules/.package-lock.json

%/node_modules/.package-lock.json: %/package-lock.json
	cd $* && npm ci

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Haymaker needs Python 3.11 or later; name one with PYTHON=")'
	$(PYTHON) -m venv .venv

.venv/.runtime: requirements.lock pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --requirement requirements.lock --editable .
	touch $@

.venv/.development: requirements-dev.lock pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --no-compile --requirement requirements-dev.lock --editable .
	touch $@ .venv/.runtime
