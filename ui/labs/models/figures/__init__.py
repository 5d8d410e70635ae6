"""The models lab's pictures."""
