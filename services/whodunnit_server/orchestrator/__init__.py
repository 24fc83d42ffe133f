"""The orchestrator: the public API, and the only writer of game state."""
