"""The referee: refutations, accusations, arrests and deduction."""
