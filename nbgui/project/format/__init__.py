"""What a project file stores, apart from the classes that use it."""
