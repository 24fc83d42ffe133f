"""The way to a table, for commands and the full screen alike: servers, seats and invitations."""
