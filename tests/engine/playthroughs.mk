.PHONY: playthroughs

playthroughs: .venv/.dev ## Rewrite the playthroughs after a change of the rules
	$(BIN)/python -m tests.engine.test_playthroughs
