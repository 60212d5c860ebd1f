"""Steps that are replayed on every table and query: formulas, merges and filters. Nothing in them is learned."""
