"""matplotlib figures, shared by screen and report."""
