"""Cluedo in the full-screen interface."""
