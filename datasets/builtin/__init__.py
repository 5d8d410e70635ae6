"""The datasets that come with MLScope."""
