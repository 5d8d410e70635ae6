"""Settings as widgets and as links."""
