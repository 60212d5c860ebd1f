"""The kind for prose, with its two models: a bag of words and word vectors."""
