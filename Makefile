PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
DATA ?= ../shared/bench
# Where torch comes from on Linux without an NVIDIA GPU. With `off`, it comes with the rest.
TORCH_INDEX ?= https://download.pytorch.org/whl/cpu

.PHONY: demo test lint install bench

demo: install
	$(BIN)/deskhand demo

# One worker more than two cores, since many tests wait on sockets and time-outs.
test: install
	$(BIN)/python -m pytest --numprocesses 3 -m "not long" $(PYTEST_ARGS)

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: install
	$(BIN)/python -m bench.run "$(DATA)"

# The stamp names this checkout too, because a venv kept elsewhere may point at another one.
STAMP = $(shell cat pyproject.toml constraints.txt | cksum) $(CURDIR)

install:
	@if [ "$$(cat "$(VENV)/installed" 2>/dev/null)" != "$(STAMP)" ]; then \
		$(PYTHON) scripts/install.py "$(VENV)" "$(TORCH_INDEX)" && \
		echo "$(STAMP)" > "$(VENV)/installed"; \
	fi
