"""The services of a Whodunnit cluster. Nothing in here is public."""
