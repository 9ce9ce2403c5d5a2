"""The engine's data as sentences in the user's language."""
