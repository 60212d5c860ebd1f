"""CSV and its relatives, from a file or the clipboard."""
