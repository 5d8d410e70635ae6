"""Five baskets, few enough to mine with pencil and paper."""

import pandas as pd

from algorithms.text import N_
from datasets.builtin.generated import NO_LICENCE
from datasets.dataset import Card, Dataset, Source, digest

# At two baskets, Apriori has candidates to prune, and apples → bread has a lift below 1.
FIVE_BASKETS = """apples, bread, eggs
bread, dates
apples, bread, cheese
apples, cheese
apples, bread, cheese, eggs"""


def five_baskets() -> Dataset:
    lines = enumerate(FIVE_BASKETS.splitlines(), start=1)
    rows = [(number, item) for number, line in lines for item in line.split(", ")]
    code = f"import pandas as pd\n\nframe = pd.DataFrame({rows}, columns=['basket', 'item'])\n"
    return Dataset(
        name="five-baskets",
        key=digest(code),
        frame=pd.DataFrame(rows, columns=["basket", "item"]),
        kinds={"basket": "identifier", "item": "category"},
        features=(),
        write_code=lambda: code,
    )


EXERCISE = N_("A textbook exercise")
CARD = Card(
    N_("One item in one of five baskets."),
    N_("Apriori and FP-growth, small enough to follow with pencil and paper."),
    EXERCISE,
    EXERCISE,
    NO_LICENCE,
)
SOURCE = Source(N_("Five baskets"), CARD, "examples", None, five_baskets, kind="baskets")
