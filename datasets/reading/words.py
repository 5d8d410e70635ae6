"""The different cells of a column of text, which are much quicker to judge than all its rows."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import compute

from algorithms.work import Array
from datasets.reading import cleaning
from datasets.reading.options import LONGEST_LINE

FIRST_ROWS, FIRST_WORDS = 2000, 200
SHAPE = bytes.maketrans(b"23456789", b"11111111")


@dataclass(frozen=True, eq=False)
class Words:
    array: (
        pa.ChunkedArray
    )  # with repeats if nearly all the first rows differ, as names and codes do
    first: list[str]

    @classmethod
    def of(cls, cells: pd.Series) -> "Words":
        array = pa.chunked_array(pa.array(cells.array))
        if len(array) <= 4 * FIRST_ROWS or len(array[:FIRST_ROWS].unique()) <= 0.9 * FIRST_ROWS:
            array = pa.chunked_array([array.unique()])
        array = array.drop_null() if array.null_count else array
        return cls(array, array[:FIRST_WORDS].to_pylist())

    def __len__(self) -> int:
        return len(self.array)

    def series(self) -> pd.Series:
        return pd.Series(self.array, dtype="str")

    def longest(self) -> int:
        """At least the length of the longest word, and exactly that if it is over the limit."""
        if (size := self.array.nbytes) > LONGEST_LINE:
            size = compute.max(compute.binary_length(self.array)).as_py()
        if size > LONGEST_LINE:
            size = compute.max(compute.utf8_length(self.array)).as_py()
        return int(size)

    def are_tidy(self, missing: Collection[str]) -> bool:
        """Whether `as_text` would leave these words as they are."""
        changed = {"", *missing, *cleaning.TRUTHS}
        if any(word in changed or word != word.strip() for word in self.first):
            return False
        for chunk in self.array[FIRST_WORDS:].chunks if len(self) > FIRST_WORDS else ():
            if len(chunk := chunk.filter(may_change(chunk, changed))):
                listed = compute.is_in(chunk, pa.array(list(changed)))
                if listed.true_count or not compute.utf8_trim_whitespace(chunk).equals(chunk):
                    return False
        return True

    def examples(self) -> pd.Series:
        """The first word of each shape. $1.20 and $7.50 have one shape, and so are read alike."""
        words = self.array.cast(pa.large_string()).combine_chunks()
        __, offsets, data = words.buffers()
        shaped = pa.py_buffer(bytes(data or b"").translate(SHAPE))
        shapes = pa.Array.from_buffers(
            words.type, len(words), [None, offsets, shaped], offset=words.offset
        )
        firsts = ~pd.Series(shapes.dictionary_encode().indices.to_numpy()).duplicated()
        return pd.Series(words.filter(firsts.to_numpy()), dtype="str")


def may_change(words: pa.Array, changed: Collection[str]) -> Array:
    """Which words may be padded or one of `changed`, judged by their first and last bytes."""
    __, offsets, data = words.cast(pa.large_string()).buffers()
    bounds = np.frombuffer(offsets, np.int64)[words.offset :][: len(words) + 1]
    text = np.frombuffer(data or b" ", np.int8)  # a byte outside ASCII is negative
    first, last = text.take(bounds[:-1], mode="clip"), text.take(bounds[1:] - 1, mode="clip")
    initials = np.zeros(256, bool)
    initials[[word.encode()[0] for word in changed if word]] = True
    return (first <= ord(" ")) | (last <= ord(" ")) | initials[first] | (bounds[1:] == bounds[:-1])


def made_of(cells: pd.Series, characters: str) -> Array:
    """Which cells are missing, or hold nothing but these characters."""
    found = [np.zeros(0, bool)]
    for chunk in pa.chunked_array(pa.array(cells.array)).chunks:
        likely = may_change(chunk, characters) | chunk.is_null().to_numpy(zero_copy_only=False)
        left = compute.binary_length(compute.utf8_trim(chunk.filter(likely), characters))
        likely[likely.copy()] = left.fill_null(0).to_numpy() == 0
        found.append(likely)
    return np.concatenate(found)
