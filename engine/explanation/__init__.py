"""Exact SHAP values, grouped into reasons."""
