"""Invented enterprises and their tables, generated from a fixed seed."""
