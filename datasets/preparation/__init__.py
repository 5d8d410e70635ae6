"""A dataset becomes arrays: features, missing values, scaling and the split."""
