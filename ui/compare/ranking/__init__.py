"""Every model that suits the data, ranked by cross-validation."""
