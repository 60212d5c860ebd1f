"""A lecturer's own course: examples, conventions and lab sheets in one file."""
