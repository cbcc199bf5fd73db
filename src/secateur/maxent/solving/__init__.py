"""The three solvers, and the problem that they share."""
