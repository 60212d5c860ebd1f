"""A lecturer's window: setting assignments, and marking what comes back."""
