"""The course, practice and assignments. Their numbers are taken from the engine."""
