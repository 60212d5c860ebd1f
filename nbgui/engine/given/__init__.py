"""A model from counts or probabilities, with no rows."""
