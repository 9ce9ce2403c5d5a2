"""Files become a Panel: read, find headers, recognise columns, reshape, join, check."""
