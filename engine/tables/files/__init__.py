"""The second stage of reading: a file's bytes become grids of cells."""
