"""Everything that a comparison is drawn from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from algorithms.compare.disagreement import Disagreement
from algorithms.compare.verdict import Verdict
from algorithms.params import Param, Settings
from algorithms.text import Phrase, _
from algorithms.work import Array
from datasets import Prepared
from ui.algorithm import Algorithm
from ui.charts.board import Chart, Figure, number, percent
from ui.charts.marks import safe
from ui.charts.text import first_few
from ui.charts.view import View
from ui.export.labels import brief_settings

NAMED_SETTINGS = 2


@dataclass(frozen=True, eq=False)
class Entry:
    """One configuration, fitted."""

    letter: str
    algorithm: Algorithm
    params: Settings
    scene: Any  # the scene that its lab would draw
    seconds: float
    output: Array  # a cluster or prediction for every row, or the scores of the checked rows
    metrics: Mapping[str, Any] = field(default_factory=dict)  # beyond those of its lab
    declared: Sequence[Param] = ()  # the params' controls

    @property
    def title(self) -> Phrase:
        return self.algorithm.title

    @property
    def settings(self) -> Settings:
        return {"algorithm": self.algorithm.name, **self.params}

    @property
    def name(self) -> str:
        return f"{self.letter.upper()} · {self.title}"

    @property
    def time(self) -> str:
        if self.seconds < 1:
            taken = self.seconds * 1000
            short = f"{taken:.1f}" if taken >= 0.1 else "< 0.1"
            return _("{time} ms", time=f"{taken:.0f}" if taken >= 10 else short)
        return _("{time} s", time=number(self.seconds, 3))

    def chart(self, drawn: Figure, linked: bool | str = True) -> Chart:
        """The figure, titled with this configuration's name. Charts with the same `linked` zoom together."""
        layout = drawn["layout"]
        layout["title"]["text"], layout["meta"] = safe(self.name), {"linked": linked}
        # These charts are narrow, so a note of several parts takes a line for each.
        note = layout["title"]["subtitle"]
        note["text"] = note["text"].replace(" · ", "<br>")
        return Chart(drawn)


def settings_of(entry: Entry, entries: Sequence[Entry]) -> str:
    """The settings in which it differs from entries of the same kind, or else its first numeric ones."""
    params = entry.params
    alike = [
        e.params for e in entries if e.title == entry.title or e.params.keys() == params.keys()
    ]
    apart = [name for name in params if any(other.get(name) != params[name] for other in alike)]
    numbers = [n for n in params if type(params[n]) in (int, float) and n != "seed"]
    chosen = {name: params[name] for name in apart or numbers[:NAMED_SETTINGS]}
    return first_few(brief_settings(chosen, entry.declared), NAMED_SETTINGS, _("; "))


@dataclass(frozen=True, eq=False)
class Comparison:
    family: str
    data: Prepared
    view: View
    entries: Sequence[Entry]
    disagreement: Disagreement
    rule: Phrase  # says what counts as a disagreement
    baseline: Entry | None = None
    verdict: Verdict | None = None
    obstacle: str = ""  # why there is no verdict
    folds: int = 0  # the number asked for; the verdict skips any fold that lacks a rare class
    fold_notes: Sequence[Phrase] = ()

    @property
    def contestants(self) -> list[Entry]:
        return [*self.entries, *([self.baseline] if self.baseline else [])]

    @property
    def diverged(self) -> list[Entry]:
        """The models that diverged, on all the training rows or in a fold."""
        in_folds = self.verdict.diverged if self.verdict else ()
        return [each for each in self.entries if each.scene.diverged or each.letter in in_folds]

    def disputed(self) -> tuple[str, str]:
        return _("Disagreement"), percent(self.disagreement.share)

    def dispute(self) -> str:
        return _(
            "They disagree on {count:,} of {total:,} points.",
            count=len(self.disagreement.rows),
            total=len(self.disagreement.checked),
        )

    @property
    def height(self) -> int:
        """The charts' height, which leaves room for the table below them."""
        return 470 - 29 * len(self.contestants)
