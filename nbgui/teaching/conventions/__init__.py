"""Whose answer is right? The conventions that books and tools differ in, and the search for those behind a figure."""
