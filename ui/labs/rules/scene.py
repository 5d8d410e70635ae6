"""Everything that a picture of rules is drawn from."""

from dataclasses import dataclass
from functools import partial

from algorithms.params import Settings
from algorithms.rules import Mined, TooManyError
from algorithms.rules.apriori import apriori
from algorithms.rules.fpgrowth import fp_growth
from algorithms.rules.rules import tally
from datasets.baskets import Reading
from ui.runtime.workers import compute


@dataclass(frozen=True, eq=False)
class Scene:
    data: Reading
    settings: Settings
    mined: Mined


run_apriori, run_fp_growth = partial(compute, apriori), partial(compute, fp_growth)
rule_counts = partial(compute, tally)


def refusal(mined: Mined) -> TooManyError:
    return mined.refusal(compute)
