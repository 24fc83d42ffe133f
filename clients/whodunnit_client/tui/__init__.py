"""The full-screen interface. Importing this package alone does not load Textual."""
