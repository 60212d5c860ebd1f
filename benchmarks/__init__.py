"""Timings against other tools."""
