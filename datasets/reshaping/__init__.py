"""Steps between reading and preparation: computed columns, conditions, and one row per value."""
