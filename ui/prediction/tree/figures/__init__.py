"""Pictures of a decision tree."""
