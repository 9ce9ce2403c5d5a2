"""IHPO and the optimisers that it is compared with."""
