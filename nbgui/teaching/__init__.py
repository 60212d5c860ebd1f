"""The course, practice and worksheets. Their numbers are taken from the engine."""
