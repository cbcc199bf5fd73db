"""A model to look at: its picture, its plots and its report."""
