"""The Plan page: capacity, quotas, inspectors, the draw, rule checks and export."""
