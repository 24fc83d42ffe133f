"""Checking and replaying the record of a game."""
