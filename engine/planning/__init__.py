"""Quotas, the draw, teams, the schedule, rule checks and field results."""
