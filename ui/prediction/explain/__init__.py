"""Explanations of any predicting model, by the table's original columns and in their own units."""
