"""Installing each build as a user would, and doing the main job in it."""
