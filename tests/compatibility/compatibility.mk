.PHONY: fixtures

fixtures: .venv/.dev ## Add what this release stores to the fixtures that later ones must open
	$(BIN)/python -m tests.compatibility.write
