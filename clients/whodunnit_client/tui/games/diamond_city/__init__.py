"""Diamond City in the full-screen interface."""
