"""Each chapter's question, main board and tabs."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial

from algorithms.text import N_, Phrase, UserError, _
from ui.case.figures import baskets, look, predict, segments
from ui.case.study import Study
from ui.charts.board import Board
from ui.data import figures as table
from ui.labs.clustering.figures.cards import cards_html
from ui.labs.clustering.figures.choosing import choosing_board
from ui.labs.reduction.figures.loadings import loadings_board

Draw = Callable[[Study], Board]


@dataclass(frozen=True)
class Chapter:
    title: Phrase
    question: Phrase
    grocer_question: Phrase
    draw: Draw
    tabs: Mapping[str, tuple[Phrase, Draw]]
    sliders: tuple[str, ...] = ()  # those that redraw its main board during a drag


def raw_board(study: Study) -> Board:
    return table.histograms(study.dataset, study.data.features[: look.DRAWN_COLUMNS])


def prepared_board(study: Study) -> Board:
    after = look.cleaned(study.data)
    return table.histograms(after, list(after.frame)[: look.DRAWN_COLUMNS])


def loadings(study: Study) -> Board:
    """The loadings, without the biplot that the main board already shows."""
    board = loadings_board(study.reduction)
    sentence = _("A score is the sum of a row's centred values, each times its loading.")
    return replace(board, charts=board.charts[-1:], sentence=sentence)


CHAPTERS = {
    "look": Chapter(
        N_("1. Look and clean"),
        N_("What is in the table?"),
        N_("Who shops at the grocer?"),
        look.look_board,
        {
            "raw": (N_("How do the raw columns look?"), raw_board),
            "prepared": (N_("How do they look prepared?"), prepared_board),
        },
    ),
    "reduce": Chapter(
        N_("2. Reduce"),
        N_("How do the rows differ most?"),
        N_("How do households differ most?"),
        look.reduce_board,
        {"loadings": (N_("What is each component made of?"), loadings)},
        ("n_components",),
    ),
    "segment": Chapter(
        N_("3. Segment"),
        N_("What kinds of row are there?"),
        N_("What kinds of shopper are there?"),
        segments.segment_board,
        {
            "profiles": (N_("What is in each segment?"), segments.profile_board),
            "choosing": (N_("Which k is best?"), lambda study: choosing_board(study.segments, {})),
            "outliers": (N_("Which points are outliers?"), segments.outlier_board),
        },
        ("n_components", "k"),
    ),
    "rules": Chapter(
        N_("4. Mine baskets"),
        N_("What goes together in each segment?"),
        N_("What does each kind buy together?"),
        baskets.rules_board,
        {"baskets": (N_("What is in the baskets?"), baskets.baskets_board)},
        ("min_support", "min_confidence"),
    ),
    "predict": Chapter(
        N_("5. Predict"),
        N_("Can the target be predicted?"),
        N_("Who redeems a coupon?"),
        predict.predict_board,
        {
            "tuning": (N_("Which settings are best?"), predict.tuning_board),
            "by_segment": (N_("Which segment has the most?"), predict.by_segment_board),
        },
        ("top",),
    ),
}


def question_of(study: Study, chapter: str) -> Phrase:
    other_target = chapter == "predict" and study.settings["target"] != study.dataset.target
    if study.is_grocer and not other_target:
        return CHAPTERS[chapter].grocer_question
    return CHAPTERS[chapter].question


def tabs_of(study: Study, chapter: str) -> dict[str, tuple[Phrase, Draw]]:
    tabs = dict(CHAPTERS[chapter].tabs)
    if chapter == "rules":
        for each, name in enumerate(study.segments.names):
            # The number keeps two segments of one name apart.
            title = N_("{n}: {name}", n=each, name=name)
            tabs[f"segment_{each}"] = title, partial(baskets.segment_rules_board, segment=each)
    return tabs


def skipped(error: UserError) -> str:
    return _("This chapter is skipped. {reason}", reason=error)


def finding(study: Study, chapter: str) -> str:
    try:
        return CHAPTERS[chapter].draw(study).sentence
    except UserError as error:
        return skipped(error)


def whole_story(study: Study) -> dict[str, Board | str]:
    """Every chapter's boards under its heading, for the report. The segments' cards are HTML."""
    boards: dict[str, Board | str] = {}
    for name, chapter in CHAPTERS.items():
        boards[f"{name}_heading"] = Board(
            numbers=[(str(chapter.title), str(question_of(study, name)))]
        )
        try:
            boards[name] = chapter.draw(study)
            if name == "segment":
                boards["cards"] = cards_html(study.profiled)
            # The first chapter's tabs are dozens of histograms, too many for a report.
            for token, (__, draw) in tabs_of(study, name).items() if name != "look" else ():
                boards[f"{name}_{token}"] = draw(study)
        except UserError as error:
            boards[name] = Board(sentence=skipped(error))
    return boards
