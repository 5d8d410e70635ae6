"""Built-in data, file reading and preparation. Results are shared, so never change one."""

from algorithms.text import N_
from datasets.columns import KINDS, from_table
from datasets.dataset import Card, Dataset, Recipe, Source
from datasets.drawing import CANVAS, decode_drawing, encode_drawing, from_drawing
from datasets.examples import EXAMPLES
from datasets.export import to_csv
from datasets.formats import decode
from datasets.generated import SHAPES
from datasets.options import ENCODINGS, EXTENSIONS, MOST_BYTES, SEPARATORS, ReadOptions
from datasets.practice import PRACTICE
from datasets.preparation import Prepared, prepare
from datasets.reading import Table, read_table
from datasets.real import REAL

GROUPS = {"shapes": N_("Shapes"), "examples": N_("Worked examples"), "real": N_("Published data")}
BUILT_IN: dict[str, Source] = dict([*SHAPES, *EXAMPLES, *PRACTICE, *REAL])

__all__ = [
    "BUILT_IN",
    "CANVAS",
    "ENCODINGS",
    "EXTENSIONS",
    "GROUPS",
    "KINDS",
    "MOST_BYTES",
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
]
