"""Work to hand out to a class."""
