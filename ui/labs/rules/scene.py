"""Everything that a picture of rules is drawn from."""

from dataclasses import dataclass

from algorithms.params import Settings
from algorithms.rules import Mined
from datasets.baskets import Reading


@dataclass(frozen=True, eq=False)
class Scene:
    data: Reading
    settings: Settings
    mined: Mined
