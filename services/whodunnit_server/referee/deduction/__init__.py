"""The deduction notebook: every deal that fits the evidence, counted, and why each fact holds."""
