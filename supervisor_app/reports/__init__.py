"""Excel, CSV and PDF."""
