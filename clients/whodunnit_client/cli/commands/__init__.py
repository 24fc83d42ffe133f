"""The commands that need only the public API. Each is imported when it is run."""
