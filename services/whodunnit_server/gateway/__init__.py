"""The gateway: serves the browser client, and carries the public API to it."""
