"""The likelihood interface, and what several kinds share."""
