"""Pictures of any model that predicts classes or numbers."""
