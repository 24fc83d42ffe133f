.PHONY: screenshot

screenshot: .venv/.dev ## Play a game, and save the README's picture of it
	$(BIN)/python -m tests.tui.screenshot docs/screenshot.svg
