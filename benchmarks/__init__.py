"""Timings against other tools. Each module with a ``run`` function is one benchmark."""
