"""The HTML report. Python spells every figure; the script in `assets/` only arranges them."""
