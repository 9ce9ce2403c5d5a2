"""The sheets that people fill in: the list of inspectors and the field results."""
