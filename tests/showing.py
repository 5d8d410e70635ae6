"""What a page is showing."""

from urllib.parse import parse_qs, urlparse


def numbers(lab, key="overview"):
    """A board's headline numbers, by their labels."""
    return dict(lab.frames(key)[0]["numbers"])


def linked(page, name):
    """A setting in the browser's address bar."""
    return parse_qs(urlparse(page.url).query)[name][0]
