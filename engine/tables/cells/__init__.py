"""The first stage of reading: what a single cell says."""
