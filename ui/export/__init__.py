"""What a visitor can download."""
