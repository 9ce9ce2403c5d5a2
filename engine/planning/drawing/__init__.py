"""The draw: who is visited, when and by whom."""
