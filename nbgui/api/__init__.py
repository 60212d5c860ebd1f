"""The Python API: a thin front on the engine and the project file."""
