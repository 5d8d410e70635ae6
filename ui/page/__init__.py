"""What surrounds the pictures on every page."""
