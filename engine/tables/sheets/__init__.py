"""The third stage of reading: a grid becomes tables, with named columns, ids and years."""
