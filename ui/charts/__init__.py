"""Boards, the marks that figures share, and the bridge to the browser."""
