"""Weighing the terms on held-out rows."""
