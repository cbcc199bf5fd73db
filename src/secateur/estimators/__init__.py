"""scikit-learn estimators: thin shells around `learning`."""
