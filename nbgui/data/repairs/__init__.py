"""What the reader does to a file as people keep it, so that its table means what its author meant."""
