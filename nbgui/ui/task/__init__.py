"""The window in which a student works one task."""
