.PHONY: bench-solver

bench-solver: .venv/.dev ## Time the notebook and the master bot
	$(BIN)/python -m tests.bench.solver
