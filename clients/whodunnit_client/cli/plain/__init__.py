"""The line-by-line interface, for pipes, screen readers and `--plain`."""
