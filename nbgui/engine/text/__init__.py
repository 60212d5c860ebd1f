"""From raw texts to words, counts and word vectors."""
