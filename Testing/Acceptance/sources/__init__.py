"""The sources against their formulas."""
