"""The shell, its pages, its widgets and its background jobs."""
