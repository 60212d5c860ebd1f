"""Present: one calculation, full screen and large, a line for each key press."""
