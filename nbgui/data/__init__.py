"""A file in, a typed table out."""
