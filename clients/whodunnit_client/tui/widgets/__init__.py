"""The parts of a screen. None of them knows a game by name."""
