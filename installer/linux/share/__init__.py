"""Files that the archive carries in its `share` folder."""
