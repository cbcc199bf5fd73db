"""Users' tables and targets, as the float64 arrays that kernels take."""
