# Every target does its own set-up, in .venv.
PORT ?= 8000
BIN := .venv/bin
PIP := $(BIN)/python -m pip --quiet --disable-pip-version-check

.DELETE_ON_ERROR:
.PHONY: run test test-heavy lint bench openapi cli-reference prices

run: .venv/venire
	@scripts/ensure-programs redis || echo "Going on without Redis: little will be cached."
	@if $(BIN)/python scripts/needs_local_judges.py; then $(MAKE) -s .venv/local; fi
	@echo
	@echo "In another terminal (it waits until the judges are ready):"
	@echo
	@echo "curl -sS --retry 720 --retry-connrefused http://127.0.0.1:$(PORT)/v1/evaluations" \
		$${VENIRE_API_KEYS:+"-H 'Authorization: Bearer YOUR_KEY'"} \
		"-H 'Content-Type: application/json'" \
		"-d '{\"task\": \"compare\", \"input\": \"What is the capital of France?\"," \
		"\"candidates\": [{\"output\": \"Paris.\"}, {\"output\": \"Lyon.\"}]}'"
	@echo
	@exec $(BIN)/venire serve --port $(PORT)

test: .venv/dev .venv/venire
	@scripts/ensure-programs redis postgresql nginx prometheus chromium
	$(BIN)/pytest --numprocesses 3 --dist loadfile $(ARGS)

test-heavy: .venv/dev .venv/venire
	@scripts/ensure-programs redis npm
	$(BIN)/pytest -m heavy --timeout 1200 $(ARGS)

lint: .venv/dev .venv/venire
	$(BIN)/ruff format --check .
	$(BIN)/ruff check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/dev .venv/venire .venv/peer/installed
	@scripts/ensure-programs redis postgresql
	$(BIN)/python -m tests.benchmarks.speed --peer-python .venv/peer/bin/python $(ARGS)

openapi: .venv/dev .venv/venire
	$(BIN)/python scripts/write_openapi.py > openapi.yaml
	cd clients/typescript && npm ci && npm run generate

cli-reference: .venv/venire
	$(BIN)/python scripts/write_cli_reference.py > docs/reference/cli.md

prices: .venv/dev
	$(BIN)/python scripts/write_prices.py > service/venire/_judges/llm/hosted/prices.toml

.venv/pyvenv.cfg:
	scripts/make-venv .venv

.venv/base .venv/build .venv/local .venv/dev: .venv/%: requirements/%.txt | .venv/pyvenv.cfg
	@echo "Installing $<"
	@$(PIP) install --require-hashes --no-deps -r $<
	@touch $@

.venv/venire: pyproject.toml .venv/base .venv/build
	@$(PIP) install --no-deps --no-build-isolation --editable .
	@touch $@

# The library that `make bench` compares with has versions of its own.
.venv/peer/installed: requirements/bench.txt | .venv/pyvenv.cfg
	scripts/make-venv .venv/peer
	.venv/peer/bin/python -m pip --quiet install --require-hashes --no-deps -r $<
	@touch $@
