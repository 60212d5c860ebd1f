"""How well a model does on rows that it has not seen, alone and beside other models."""
