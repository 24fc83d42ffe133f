.PHONY: balance

balance: .venv/.dev ## Diamond City's balance table; BALANCE="--board FILE --games 200" changes it
	$(BIN)/python tests/bench/balance.py $(BALANCE)
