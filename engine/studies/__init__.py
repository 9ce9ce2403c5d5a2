"""Greenwashing, ESG, innovation and disclosure: one mechanism, four descriptions."""
