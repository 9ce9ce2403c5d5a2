"""The Rules page: weights, vetoes, thresholds and measures."""
