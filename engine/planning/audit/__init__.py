"""Whether a plan is the one that its seed draws, and whether it is still current."""
