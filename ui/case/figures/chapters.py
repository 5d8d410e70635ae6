"""The story: each stage's question, its first view, and the boards under it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial

from algorithms.text import N_, Phrase, UserError, _
from ui.case.figures import baskets, look, predict, segments
from ui.case.study import Study
from ui.charts.board import Board
from ui.data import figures as table
from ui.labs.clustering.figures.choosing import choosing_board
from ui.labs.reduction.figures.loadings import loadings_board

Draw = Callable[[Study], Board]


@dataclass(frozen=True)
class Stage:
    title: Phrase
    question: Phrase
    grocer_question: Phrase
    draw: Draw
    tabs: Mapping[str, tuple[Phrase, Draw]]
    sliders: tuple[str, ...] = ()  # those that its first view follows during a drag


def raw_board(study: Study) -> Board:
    return table.histograms(study.dataset, study.data.features[: look.DRAWN_COLUMNS])


def prepared_board(study: Study) -> Board:
    after = look.cleaned(study.data)
    return table.histograms(after, list(after.frame)[: look.DRAWN_COLUMNS])


def loadings(study: Study) -> Board:
    """Without the biplot, which the first view has."""
    board = loadings_board(study.reduction)
    said = _("A score is the sum of a row's centred values, each times its loading.")
    return replace(board, charts=board.charts[-1:], sentence=said)


STAGES = {
    "look": Stage(
        N_("1. Look and clean"),
        N_("What is in the table?"),
        N_("Who shops at the grocer?"),
        look.look_board,
        {"raw": (N_("As they came"), raw_board), "prepared": (N_("Prepared"), prepared_board)},
    ),
    "reduce": Stage(
        N_("2. Reduce"),
        N_("How do the rows differ most?"),
        N_("How do households differ most?"),
        look.reduce_board,
        {"loadings": (N_("Loadings"), loadings)},
        ("n_components",),
    ),
    "segment": Stage(
        N_("3. Segment"),
        N_("What kinds of row are there?"),
        N_("What kinds of shopper are there?"),
        segments.segment_board,
        {
            "profiles": (N_("Profiles"), segments.profile_board),
            "choosing": (N_("Choosing k"), lambda study: choosing_board(study.segments, {})),
            "outliers": (N_("Outliers"), segments.outlier_board),
        },
        ("n_components", "k"),
    ),
    "rules": Stage(
        N_("4. Mine baskets"),
        N_("What goes together in each segment?"),
        N_("What does each kind buy together?"),
        baskets.rules_board,
        {"baskets": (N_("Baskets"), baskets.baskets_board)},
        ("min_support", "min_confidence"),
    ),
    "predict": Stage(
        N_("5. Predict"),
        N_("Can the target be predicted?"),
        N_("Who redeems a coupon?"),
        predict.predict_board,
        {
            "tuning": (N_("Tuning"), predict.tuning_board),
            "by_segment": (N_("By segment"), predict.by_segment_board),
        },
        ("top",),
    ),
}


def question_of(study: Study, stage: str) -> Phrase:
    other_target = stage == "predict" and study.settings["target"] != study.dataset.target
    told = study.is_grocer and not other_target
    return STAGES[stage].grocer_question if told else STAGES[stage].question


def tabs_of(study: Study, stage: str) -> dict[str, tuple[Phrase, Draw]]:
    tabs = dict(STAGES[stage].tabs)
    if stage == "rules":
        for each, name in enumerate(study.segments.names):
            # The number keeps two segments of one name apart.
            title = N_("{n}: {name}", n=each, name=name)
            tabs[f"segment_{each}"] = title, partial(baskets.segment_rules_board, segment=each)
    return tabs


def skipped(error: UserError) -> str:
    return _("This stage is skipped. {reason}", reason=error)


def finding(study: Study, stage: str) -> str:
    try:
        return STAGES[stage].draw(study).sentence
    except UserError as error:
        return skipped(error)


def whole_story(study: Study) -> dict[str, Board]:
    """Every stage's boards under its heading, for the report."""
    boards = {}
    for name, stage in STAGES.items():
        boards[f"{name}_heading"] = Board(
            numbers=[(str(stage.title), str(question_of(study, name)))]
        )
        try:
            boards[name] = stage.draw(study)
            # The first stage's tabs are dozens of histograms, which would bury the story.
            for token, (__, draw) in tabs_of(study, name).items() if name != "look" else ():
                boards[f"{name}_{token}"] = draw(study)
        except UserError as error:
            boards[name] = Board(sentence=skipped(error))
    return boards
