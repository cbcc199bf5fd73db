"""Plots, on matplotlib axes."""
