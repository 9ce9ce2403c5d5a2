"""The Data page: what was read, how it was understood, and what to correct."""
