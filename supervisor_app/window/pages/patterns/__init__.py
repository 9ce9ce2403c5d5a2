"""The Patterns tab of the Evidence page."""
