"""What the visits found, and what follows from it."""
