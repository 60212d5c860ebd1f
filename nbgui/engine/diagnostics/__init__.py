"""Whether the data suits the model."""
