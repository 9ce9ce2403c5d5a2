"""The ESG risk page."""
