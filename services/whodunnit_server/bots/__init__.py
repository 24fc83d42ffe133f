"""The bot worker: it leases seats and plays them through the public API."""
