PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check

.PHONY: demo test lint

demo: .venv/installed
	mkdir -p demo
	$(BIN)/python examples/print_aspects.py assets/sample-reviews.csv
	$(BIN)/spacy-absa analyze assets/sample-reviews.csv -o demo/results.jsonl \
		--report demo/report.html --by branch --topics assets/topics.txt

test: .venv/installed-dev
	OMP_NUM_THREADS=1 PATH="$(CURDIR)/$(BIN):$$PATH" python -m pytest -n 2 --dist loadfile

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/deno lint
	$(BIN)/deno fmt --check

# torch comes first, at the version that the tests are known to pass with.
.venv/installed: setup.cfg
	$(PYTHON) -m venv .venv
	$(PIP) torch==2.13.0
	$(PIP) -e .
	touch $@

.venv/installed-dev: .venv/installed
	$(PIP) -e ".[dev]"
	$(BIN)/python -m scripts.stock_pipeline en_core_web_sm en_core_web_md
	touch $@
