"""Maximum-entropy models: `features/` turns rows into a `Design`, and `solving/` finds its weights."""
