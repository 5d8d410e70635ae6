"""Baskets from every form in which people keep them."""

from datasets.baskets.converting import read_dataset
from datasets.baskets.forms import from_long
from datasets.baskets.reading import FORMS, read_baskets, read_text
from datasets.baskets.result import Reading

__all__ = ["FORMS", "Reading", "from_long", "read_baskets", "read_dataset", "read_text"]
