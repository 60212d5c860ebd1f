"""A course in the window."""
