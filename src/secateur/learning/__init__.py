"""From a user's table to a fitted model, with no scikit-learn, so that the command line starts quickly."""
