"""The Whodunnit SDK."""
