"""The command `compare`: who takes part, the contest, its standings, and what they mean."""
