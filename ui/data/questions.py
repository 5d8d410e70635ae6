"""Questions about uncertain guesses in an upload, asked before a result that could be wrong."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import pandas as pd
import streamlit as st

from algorithms.params import Settings
from algorithms.prediction.leaks import giveaways
from algorithms.text import N_, Listing, Phrase, _, listed
from algorithms.work import Work
from datasets import Dataset, Prepared
from datasets.reading.doubts import (
    likely_codes,
    likely_headings,
    likely_markers,
    likely_numbers,
    likely_summaries,
    other_spellings,
)
from datasets.reshaping.transactions import guess_roles
from ui.charts.text import clipped
from ui.controls.links import FROM_LINK
from ui.controls.markdown import plain
from ui.controls.panel import Panel
from ui.controls.resets import source_of
from ui.data.notes import import_link
from ui.data.reading_params import TYPE_LISTS, retyped
from ui.runtime.cache import cached
from ui.runtime.progress import PromptError

markers_in, codes_in = cached(likely_markers), cached(likely_codes)
roles_in, summaries_in = cached(guess_roles), cached(likely_summaries)
headings_in, numbers_in = cached(likely_headings), cached(likely_numbers)
spelling_in = cached(other_spellings)
KEEP = N_("Keep as read")


@dataclass(frozen=True)
class Question:
    token: str  # listed in the link's `as_read` once the visitor answers "Keep as read"
    text: Phrase
    answers: dict[str, tuple[Phrase, Settings]]  # by key: a button, and what it sets
    decline: Phrase = KEEP


def stated(panel: Panel, name: str) -> list[str] | None:
    """What a link or a choice has set for this data, before the control has been drawn."""
    slot = panel.link.slot(name)
    return slot.get(FROM_LINK) or slot.get(source_of(panel.values))


def marker_questions(
    panel: Panel, dataset: Dataset, used: Sequence[str | None]
) -> Iterator[Question]:
    for value, counts in markers_in(dataset).items():
        if columns := [name for name in counts if name in used]:
            text = N_(
                "Does {value} stand for a missing value? It is in {count:,} of the cells, and lies "
                "far from the other values of {columns}.",
                value=value,
                columns=named(columns),
                count=sum(counts.values()),
            )
            # In another column, the same number may be an ordinary value.
            others = dataset.frame.select_dtypes("number").drop(columns=list(counts))
            shared = others.eq(float(value)).any(axis=None)
            added = [f"{name}={value}" for name in counts] if shared else [value]
            marking = {"marker": "; ".join(filter(None, [panel["marker"], *added]))}
            yield Question(
                f"marker:{value}", text, {"missing": (N_("Yes, it is missing"), marking)}
            )


def row_questions(panel: Panel) -> Iterator[Question]:
    def skipping(rows: list[str]) -> dict[str, tuple[Phrase, Settings]]:
        label = N_("Yes, skip them") if len(rows) > 1 else N_("Yes, skip it")
        skipped = ", ".join(filter(None, [panel["skipped_rows"], *rows]))
        return {"skip": (label, {"skipped_rows": skipped})}

    if rows := [str(row) for row in headings_in(panel["table"])]:
        text = N_(
            "Are rows {rows} headings of sections? Only their first cell is filled.",
            rows=listed(rows, 5),
        )
        yield Question("headings", text, skipping(rows))
    if rows := [str(row) for row in summaries_in(panel["table"])]:
        text = N_(
            "Is row {row} a total or a mean? Its numbers agree with those of the other rows, "
            "but that could be chance.",
            row=rows[0],
        )
        if len(rows) > 1:
            text = N_(
                "Are rows {rows} totals or means? Their numbers agree with those of the other "
                "rows, but that could be chance.",
                rows=listed(rows, 5),
            )
        yield Question("totals", text, skipping(rows))


def encoding_questions(panel: Panel) -> Iterator[Question]:
    if not panel["encoding"] and (spellings := spelling_in(panel["table"])):
        (__, read), *others = ((name, clipped(text, 30)) for name, text in spellings.items())
        text = N_("Is “{text}” spelled correctly? The file does not name its encoding.", text=read)
        answers: dict[str, tuple[Phrase, Settings]] = {
            name: (N_("No, it should be “{text}”", text=other), {"encoding": name})
            for name, other in others
        }
        yield Question("encoding", text, answers)


def number_questions(panel: Panel, dataset: Dataset) -> Iterator[Question]:
    typed = {name for param in TYPE_LISTS.values() for name in panel[param.name]}
    by_words: dict[tuple[str, ...], list[str]] = {}
    for name, words in numbers_in(dataset).items():
        if name not in typed:
            by_words.setdefault(tuple(sorted(words)), []).append(name)
    # One column's "unknown" is missing, but another's "<0.5" is not, so each has its own question.
    for spelled, found in by_words.items():
        text = N_(
            "Do cells such as {words} stand for missing values? Because of them, the numbers in "
            "{columns} were read as text.",
            words=named(spelled),
            columns=named(found),
        )
        reading = N_("Yes, read the rest as numbers"), retyped(panel.values, found, "number")
        yield Question(f"numbers:{found[0]}", text, {"number": reading})


def reading_questions(panel: Panel, dataset: Dataset) -> Iterator[Question]:
    assert dataset.description
    chosen, targets = stated(panel, "features"), stated(panel, "target")
    target = targets[-1] if targets else dataset.target
    features = [name for name in chosen or dataset.features if name != target]
    if not chosen:
        yield from encoding_questions(panel)
    yield from marker_questions(panel, dataset, [*features, target])
    yield from row_questions(panel)
    if chosen:
        return  # whoever chose the features has seen the columns
    for column in dataset.description.columns:
        if column.reason == "like-a-code" and column.name != target:
            text = N_(
                "Is “{column}” an identifier? Its numbers never repeat and all have the same "
                "length, so it was left out of the features.",
                column=column.name,
            )
            using = N_("No, use it as a feature"), retyped(panel.values, [column.name], "number")
            yield Question("identifier", text, {"feature": using})
    yield from number_questions(panel, dataset)
    codes = [n for n in codes_in(dataset) if n != target and n not in panel["as_number"]]
    if codes and "date" in dataset.kinds.values():
        # The quantities in a table of transactions also run 1, 2, 3.
        codes = [name for name in codes if name not in roles_in(dataset).amount]
    if codes:
        text = N_(
            "Are the numbers in {columns} codes for categories? They were read as amounts, "
            "so 1 counts as nearer to 2 than to 3.",
            columns=named(codes),
        )
        others = [name for name in dataset.features if name not in codes]
        answers: dict[str, tuple[Phrase, Settings]] = {
            "category": (
                N_("Yes, treat them as categories"),
                retyped(panel.values, codes, "category"),
            ),
            "leave_out": (N_("Leave them out"), {"features": others}),
        }
        yield Question("codes", text, answers)


def named(columns: Sequence[str]) -> Listing:
    return listed([f"“{clipped(name, 30)}”" for name in columns], 5)


@cached
def giving_away(data: Prepared) -> Work[dict[str, float]]:
    """The features that predict the target alone, judged on the unprepared training rows."""
    if len(data.features) < 2:
        return {}
    frame = data.dataset.frame.iloc[data.rows[data.train]]
    target = frame[data.recipe.target]
    y = pd.factorize(target)[0] if data.classes else target.to_numpy(float)
    return (yield from giveaways(frame[list(data.features)], y, len(data.classes)))


def leak_questions(data: Prepared) -> Iterator[Question]:
    found = giving_away(data)
    others = [name for name in data.recipe.features if name not in found]
    if found and others:
        text = N_(
            "Will you know {columns} when you predict “{target}”? One column alone predicts it "
            "almost perfectly (score {score:.2f} out of 1), which suggests target leakage.",
            columns=named(list(found)),
            target=data.recipe.target,
            score=max(found.values()),
        )
        leaving = N_("No, leave it out"), {"features": others}
        yield Question(f"leak:{data.recipe.target}", text, {"leave_out": leaving})


def ask(panel: Panel, questions: Iterator[Question], wait: bool = True) -> None:
    """Show the first unanswered question. With `wait`, the page stops until it is answered."""
    question = next((each for each in questions if each.token not in panel["as_read"]), None)
    if not question:
        return
    keep = question.decline, {"as_read": (*panel["as_read"], question.token)}
    with panel.notices.container(border=True, key="question", gap="xsmall"):
        st.warning(plain(question.text), icon=":material/help:")
        with st.container(horizontal=True, vertical_alignment="center"):
            for key, (label, changes) in (question.answers | {"keep": keep}).items():
                st.button(plain(label), key=f"answer_{key}", on_click=answer, args=(panel, changes))
            if wait:
                import_link()
    if wait:
        raise PromptError(_("The result appears when you have answered."))


def answer(panel: Panel, changes: Settings) -> None:
    """Like `panel.set`, but the page may have stopped before it declared these settings."""
    for name, value in changes.items():
        panel.link.choose(name, [value] if isinstance(value, str) else list(value) or [""])


def offer_target(panel: Panel, dataset: Dataset) -> None:
    """In a lab that needs no target, offer a likely target as true labels or as a feature."""
    name = dataset.likely_target
    if not name or panel["target"] or name in panel["features"] or "target" in panel["as_read"]:
        return
    answers = {
        "target": (_("Use as true labels"), {"target": name}),
        "feature": (_("Use as a feature"), {"features": (*panel["features"], name)}),
        "keep": (str(KEEP), {"as_read": (*panel["as_read"], "target")}),
    }
    with panel.notices.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        said = _("“{column}” looks like a target, so it was left out.", column=clipped(name, 30))
        st.caption(plain(said), width="content")
        for key, (label, changes) in answers.items():
            st.button(label, key=f"offer_{key}", on_click=answer, args=(panel, changes))
