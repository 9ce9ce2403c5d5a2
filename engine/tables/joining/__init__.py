"""The last stage of reading: the tables of all files become one Panel."""
