"""The Model page of a project that has given numbers and no rows."""
