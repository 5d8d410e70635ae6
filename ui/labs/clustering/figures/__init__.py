"""Pictures, findings and replays of the clustering family."""
