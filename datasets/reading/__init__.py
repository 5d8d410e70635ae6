"""An uploaded file becomes a table, and then a dataset."""
