"""What surrounds the pages: the window, its menus, the session and its jobs."""
