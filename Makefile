# Each target does its own set-up, in .venv. Only Python 3.11 or later is needed.

RECENT = -c 'import sys; sys.exit(sys.version_info < (3, 11))'
PYTHON ?= $(shell for name in python3 python3.14 python3.13 python3.12 python3.11 python; do \
	$$name $(RECENT) 2>/dev/null && echo $$name && exit; done; echo python3)
INSTALL = .venv/bin/python -m pip install --quiet --disable-pip-version-check --editable . --requirement
PIN = uv pip compile pyproject.toml --quiet --universal --python-version 3.11 --no-header --no-annotate

.PHONY: demo test lint dev pins

# Serve a part-coded example. For another port: make demo ARGS="--port 8001"
demo: .venv/product-installed
	@.venv/bin/blindpair demo $(ARGS)

# Run the tests. For some of them: make test ARGS=tests/api
test: dev
	.venv/bin/pytest --numprocesses auto --maxprocesses 4 --dist loadfile $(ARGS)

lint: dev
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy
	.venv/bin/lint-imports

dev: .venv/dev-installed

# After a change to the dependencies in pyproject.toml. This target alone needs uv.
pins:
	$(PIN) --all-extras --output-file requirements-dev.txt
	$(PIN) --constraint requirements-dev.txt --output-file requirements.txt
	$(PIN) --constraint requirements-dev.txt --extra postgres --extra spss --output-file requirements-docker.txt

.venv/product-installed: requirements.txt | .venv/bin/pip
	@echo "Installing Blindpair into .venv. This happens once, and takes about a minute."
	@$(INSTALL) $<
	@touch $@

.venv/dev-installed: requirements-dev.txt | .venv/bin/pip
	@echo "Installing Blindpair and its test tools into .venv. This happens once, and takes a few minutes."
	@$(INSTALL) $<
	@touch $@ .venv/product-installed

# pip is the last thing that venv makes, so a set-up that failed half-way is tried again.
.venv/bin/pip:
	@$(PYTHON) $(RECENT) 2>/dev/null || { \
		echo "Blindpair needs Python 3.11 or later. '$(PYTHON) --version' gives: $$($(PYTHON) --version 2>&1)"; \
		echo "Install a newer one, or name one that you have: make $(MAKECMDGOALS) PYTHON=/path/to/python"; \
		exit 1; } >&2
	@$(PYTHON) -m venv .venv
