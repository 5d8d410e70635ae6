"""What keeps the server running."""
