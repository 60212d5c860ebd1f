"""Which class to act on, given the posteriors. A decision rule changes verdicts, never probabilities."""
