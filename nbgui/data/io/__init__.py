"""Reading tables: what all formats share, and one module or folder for each format."""
