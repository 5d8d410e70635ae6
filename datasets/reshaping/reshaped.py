"""A dataset after its steps, and a second file taken through the same steps."""

from collections.abc import Collection
from dataclasses import replace

import pandas as pd

from algorithms.source import embed
from algorithms.text import N_, Phrase, UserError
from datasets.dataset import Dataset, Reshaping, digest
from datasets.export import written_in
from datasets.reshaping.days import as_days
from datasets.reshaping.operations import Reshaper, one_row_per
from datasets.reshaping.steps import MOST_STEPS, Steps, condition_of, formula_of, summary_of
from datasets.reshaping.transactions import with_guesses

FROM_TARGET = N_("It is calculated from the target.")


def reshape(source: Dataset, steps: Steps) -> Dataset:
    """Add the computed columns, keep the rows that meet the conditions, and then group them."""
    if max(len(steps.compute), len(steps.where), len(steps.summary or ())) > MOST_STEPS:
        raise UserError(N_("A table can have at most {most} steps of each kind.", most=MOST_STEPS))
    if steps.per and source.description and source.description.sample:
        raise UserError(
            N_(
                "Only a sample of this file was read, so its counts and sums would be wrong. "
                "Choose “Read all rows” on the Data page, or upload a shorter period."
            )
        )
    steps = with_guesses(steps, source) if steps.per else steps
    work = Reshaper(source.frame, dict(source.kinds), steps)
    from_target = {source.target, source.likely_target}
    for token in steps.compute:
        formula = formula_of(token, work.frame.columns)
        if formula.name in work.frame:
            raise UserError(
                N_(
                    "The table already has a column “{column}”. Give the new one another name.",
                    column=formula.name,
                )
            )
        work.compute(formula)
        from_target |= {formula.name} if from_target & {*formula.columns} else set()
    if steps.where:
        work.keep()
    lines = work.frame
    if steps.per:
        work.summarise()
        summaries = (summary_of(token, lines.columns) for token in steps.summary or ())
        from_target = {each.name for each in summaries if from_target & {*each.columns}}
    frame = work.frame.reset_index(drop=True)
    added = list(frame.columns[1:] if steps.per else frame.columns[source.frame.shape[1] :])
    usable = [n for n in added if work.kinds[n] in ("number", "category") and n not in from_target]
    left_out = {name: FROM_TARGET for name in added if name in from_target}

    def write_code() -> str:
        functions = [as_days] * bool(work.formats) + [one_row_per] * bool(steps.per)
        body = "\n".join([*work.code, "frame = frame.reset_index(drop=True)\n"])
        imports = "import numpy as np\nimport pandas as pd\n"
        return f"{source.code}\n{imports}{embed(*functions)}# Reshape the table.\n{body}"

    def as_written() -> pd.DataFrame:
        if steps.per:
            return written_in(source.description, frame.copy()) if source.description else frame
        places = source.frame.index.get_indexer(lines.index)
        cells = source.as_written().iloc[places].reset_index(drop=True)
        cells[added] = frame[added]
        return cells

    dataset = replace(
        source,
        key=digest(source.key, steps),
        frame=frame,
        kinds=work.kinds,
        features=(*source.features, *usable),
        left_out={**source.left_out, **left_out},
        write_code=write_code,
        read_as_written=as_written,
        reshaping=Reshaping(source, steps, lines, work.formats, work.latest, tuple(work.notes)),
    )
    if not steps.per:
        return dataset
    return replace(
        dataset,
        features=tuple(usable),
        left_out=left_out,
        target=None,
        likely_target=None,
        scale="standard",
        split="random",
        clusters=None,
        row_names=steps.per,
    )


def reshape_like(
    dataset: Dataset, frame: pd.DataFrame, needed: Collection[str]
) -> tuple[pd.DataFrame, list[Phrase]]:
    """A second file after the dataset's steps, and notes on it. `needed` are the model's features.

    Unless rows are grouped, none is dropped, so that each gets an answer.
    """
    if not (done := dataset.reshaping) or (done.steps.per and {*needed} <= {*frame}):
        return frame, []
    steps, columns = done.steps, list(done.source.frame)
    if steps.per:
        steps = replace(steps, summary=tuple(n for n in steps.summary or () if n in needed))
    work = Reshaper(frame, dict(done.source.kinds), steps, dict(done.formats), dict(done.latest))
    for token in steps.compute:
        formula = formula_of(token, columns)
        columns.append(formula.name)
        if {*formula.columns} <= {*work.frame}:
            work.compute(formula)
    if steps.per:
        used = [condition_of(token, columns).column for token in steps.where]
        used += [
            name for token in steps.summary or () for name in summary_of(token, columns).columns
        ]
        for name in used:
            work.column(name)  # names the column that the file lacks
        if steps.where:
            work.keep()
        work.summarise()
    else:
        testable = tuple(t for t in steps.where if condition_of(t, columns).column in work.frame)
        if testable and (outside := int((~work.passing(testable).values).sum())):
            work.notes.append(
                N_(
                    "{count:,} of these rows do not meet the conditions ({steps}), so the model has "
                    "seen none like them.",
                    count=outside,
                    steps="; ".join(testable),
                )
            )
    return work.frame, work.notes


def basket_lines(
    lines: pd.DataFrame, per: str, order: list[str], item: str, amount: list[str]
) -> pd.DataFrame:
    """The items that were bought, each with its basket's number and its owner. Returns are left out."""
    bought = lines[[per, *order, item]].notna().all(axis=1)
    lines = lines[bought & ~(lines[amount].prod(axis=1) < 0)]
    baskets = lines.groupby([lines[name] for name in (per, *order)], observed=True).ngroup()
    return pd.DataFrame({"basket": baskets, "owner": lines[per], "item": lines[item]})
