"""Weights, score, vetoes, classes and narrow checks."""
