"""Optimisers that search the unit cube: IHPO, and those that it is compared with."""
