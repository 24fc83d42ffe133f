.PHONY: texts

texts: .venv/.dev ## Bring the message catalogues in line with the source
	$(BIN)/python -m whodunnit_client.texts.update
