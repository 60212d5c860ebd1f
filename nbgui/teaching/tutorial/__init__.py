"""Live lessons: what one is made of, and the lessons themselves."""
