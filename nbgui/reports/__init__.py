"""Results as tables of text and numbers, and those tables as files."""
