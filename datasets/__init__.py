"""Built-in data, file reading and preparation. Results are shared, so never change one."""

from algorithms.text import N_
from datasets.builtin.examples import EXAMPLES
from datasets.builtin.generated import SHAPES
from datasets.builtin.practice import PRACTICE
from datasets.builtin.published import REAL
from datasets.dataset import Card, Dataset, Recipe, Source
from datasets.drawing import CANVAS, decode_drawing, encode_drawing, from_drawing
from datasets.export import to_csv, to_xlsx
from datasets.preparation.prepared import Prepared, prepare
from datasets.reading.columns import KINDS, from_table
from datasets.reading.decoding import decode
from datasets.reading.options import ENCODINGS, EXTENSIONS, SEPARATORS, ReadOptions
from datasets.reading.table import Table, read_table

GROUPS = {"shapes": N_("Shapes"), "examples": N_("Worked examples"), "real": N_("Published data")}
BUILT_IN: dict[str, Source] = dict([*SHAPES, *EXAMPLES, *PRACTICE, *REAL])

__all__ = [
    "BUILT_IN",
    "CANVAS",
    "ENCODINGS",
    "EXTENSIONS",
    "GROUPS",
    "KINDS",
    "SEPARATORS",
    "Card",
    "Dataset",
    "Prepared",
    "ReadOptions",
    "Recipe",
    "Source",
    "Table",
    "decode",
    "decode_drawing",
    "encode_drawing",
    "from_drawing",
    "from_table",
    "prepare",
    "read_table",
    "to_csv",
    "to_xlsx",
]
