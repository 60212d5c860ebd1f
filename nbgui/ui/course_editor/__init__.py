"""The window in which a lecturer makes a course."""
