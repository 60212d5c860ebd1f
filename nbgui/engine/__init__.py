"""Naive Bayes itself: settings, training, scoring and explanations."""
