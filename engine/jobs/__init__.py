"""What the window, a script or a notebook calls."""
