"""What is guessed about a table once it is read."""
