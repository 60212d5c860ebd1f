"""The state of a piece of work, its undo history and its file."""
