.PHONY: bench bench-memory

PEER := tests/bench/peer

bench: .venv/.dev $(PEER)/node_modules ## Measure against boardgame.io; BENCH="bytes age" picks phases
	$(BIN)/python -m tests.bench.load $(BENCH)

bench-memory: .venv/.dev ## Ten minutes of games, to see that memory stays flat
	$(BIN)/python -m tests.bench.load --out bench-memory.json memory

$(PEER)/node_modules: $(PEER)/package-lock.json
	cd $(PEER) && npm ci --ignore-scripts --loglevel error
	@touch $@
