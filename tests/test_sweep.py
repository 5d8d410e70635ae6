"""No tracebacks: awkward data, each control at both ends, damaged links and disturbed replays.

A seeded slice runs by default. SWEEP=all runs everything.
"""

import os
import random
import re
from urllib.parse import parse_qs, urlencode

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from algorithms.params import Choice, Choices, Flag, Number
from datasets import BUILT_IN, encode_drawing
from tests.lab import Lab
from ui.case.figures.chapters import CHAPTERS
from ui.compare.families import FAMILIES as COMPARED
from ui.controls.links import DATA_SETTINGS
from ui.page.navigation import labs

EVERYTHING = os.environ.get("SWEEP") == "all"
SHORT_FITS = {
    "boosting": "&n_estimators=8&resamples=3",
    "network": "&epochs=12",
    "case": "&folds=2&n_estimators=10&epochs=5",
}
FAMILIES = {name: lab.algorithms for name, lab in labs().items()}
LINKS = [f"{page}?algorithm={name}" for page, family in FAMILIES.items() for name in family]
STUDIES = [f"compare?family={name}" for name in COMPARED]
STUDIES += [f"case?stage={name}" for name in CHAPTERS]


# What a page may say instead of showing a result.
REFUSALS = [
    *(
        "There are no features",
        "Choose a Target",
        "This lab needs a table",
        "The study starts from a table",
    ),
    *(
        "too (large|small) to compute",
        "Classification needs 2 to 100 classes",
        "leaves too few rows",
    ),
    *("more than the number of different rows", "needs at least two rows", "is all zeros"),
    *("no variance to find axes in", "LDA separates", "LDA has no scatter", "scatter is singular"),
    *("no better than chance", "too few training rows or groups", "No basket holds an item"),
    *("Mining stopped at its limit", "cannot be larger than T1", "more than 200 canopies"),
    *("PCA can keep at most", "is not a row number", "Each point needs", "Hidden layers cannot be"),
    *(
        "Each of the . folds needs rows",
        "holds no numbers",
        "The drawing",
        "Choose the column that holds",
        "(condition|computed column) .* does not fit this table",
    ),
]


def table(values, labels=None):
    frame = pd.DataFrame(values).add_prefix("c")
    frame["label"] = [
        f"k{each}" for each in (np.arange(len(frame)) % 2 if labels is None else labels)
    ]
    return frame.to_csv(index=False).encode()


noise = np.random.default_rng(0).normal
ORDINARY = noise(size=(30, 2)) + np.arange(30)[:, None] % 2 * 4
TABLES = {
    "1 row": table(noise(size=(1, 3))),
    "2 rows": table(noise(size=(2, 3))),
    "1 column": table(noise(size=(30, 1))),
    "all duplicates": table(np.full((30, 2), 1.5)),
    "two distinct rows": table(np.tile([[0.5, 1.5], [2.5, 0.5]], (15, 1))),
    "all missing": table(np.full((30, 2), np.nan)),
    "infinities": table(np.where(noise(size=(30, 3)) > 1.2, np.inf, noise(size=(30, 3)))),
    **{size: table(ORDINARY * float(size)) for size in ("1e300", "1e25", "1e-300")},
    "500 classes": table(noise(size=(1000, 2)), np.arange(1000) % 500),
    "more columns than rows": table(noise(size=(8, 40))),
}


def shortened(link):
    """The link with fewer rounds and epochs, as the later ones only repeat the same code."""
    page = link.partition("?")[0]
    return link if EVERYTHING else link + SHORT_FITS.get(page, "")


def sliced(cases, count):
    return cases if EVERYTHING else random.Random(0).sample(cases, count)


def one_each(cases):
    """A case for every algorithm. A case begins with its link."""
    if EVERYTHING:
        return cases
    return [
        random.Random(link).choice([each for each in cases if each[0] == link]) for link in LINKS
    ]


def check_screen(lab):
    """Finite numbers, or an expected refusal. `Lab` itself fails on a traceback."""
    for error in lab.app.error:
        assert re.search("|".join(REFUSALS), error.value.replace("\\", "")), error.value
    for board in filter(None, lab.boards().values()):
        for frame in board["frames"]:
            assert not [v for _, v in frame["numbers"] if re.search(r"(?i)\b(nan|inf)\b|∞", v)]


def check(lab):
    check_screen(lab)
    assert lab.app.error or lab.app.info or not lab.build or lab.results()["metrics"]


def uploaded(link, content, scale="standard"):
    return Lab(f"{shortened(link)}&dataset=upload&scale={scale}").upload(content)


def check_awkward(lab):
    check(lab)
    if not lab.app.error and "tab" in lab.panel.params:
        for _tab in lab.tabs():
            check_screen(lab)  # a tab does not change the export
        lab.app.query_params["step"] = "0"
        check(lab.run())


@pytest.mark.parametrize(
    ("link", "name", "scale"),
    one_each([(a, b, c) for a in LINKS for b in TABLES for c in ("standard", "none")]),
)
def test_awkward_tables(link, name, scale):
    check_awkward(uploaded(link, TABLES[name], scale))


@pytest.mark.parametrize(
    ("link", "name"), sliced([(a, b) for a in [*STUDIES, "data?"] for b in TABLES], 2)
)
def test_awkward_tables_beside_the_labs(link, name):
    check_awkward(uploaded(link, TABLES[name]))


@pytest.mark.parametrize(
    ("link", "size", "scale"),
    sliced(
        [
            (link, size, scale)
            for link in LINKS + STUDIES
            for size in ("1e300", "1e-300")
            for scale in ("standard", "none")
        ],
        3,
    ),
)
def test_extreme_values_are_refused_or_change_nothing(link, size, scale):
    lab = uploaded(link, TABLES[size], scale)
    if lab.app.error:
        assert re.search("“c0” has .* too (large|small) to compute", lab.messages)
    else:
        assert flat(lab.results()["metrics"]) == pytest.approx(
            flat(uploaded(link, table(ORDINARY), scale).results()["metrics"])
        )


def flat(metrics):
    return pd.json_normalize(metrics).iloc[0].explode().tolist()


@pytest.mark.parametrize("size", ["1e300", "1e-300"])
def test_the_data_page_describes_extreme_values(size):
    lab = uploaded("data?tab=columns", TABLES[size])
    first = lab.app.dataframe[0].value.iloc[0]
    mean, skew = (float(first[name].replace("−", "-")) for name in ("Mean", "Skew"))
    assert mean / float(size) == pytest.approx(ORDINARY[:, 0].mean(), rel=1e-3)
    assert skew == pytest.approx(stats.skew(ORDINARY[:, 0], bias=False), rel=1e-3)
    lab.app.query_params["tab"] = "correlations"
    r = np.corrcoef(ORDINARY.T)[0, 1]
    assert f"r = {r:.3g}." in lab.run().frames("tab_correlations")[0]["sentence"]


@pytest.mark.parametrize(
    ("link", "name"), sliced([(link, name) for link in LINKS for name in BUILT_IN], 12)
)
def test_every_dataset(link, name):
    check(Lab(f"{shortened(link)}&dataset={name}&n_samples=200"))


def on_small_data(link):
    if "rules" in link:
        return f"{link}&dataset=practice-baskets"
    return f"{link}&dataset={'diabetes' if link.endswith('=r2') else 'iris'}"


def ends(param):
    if isinstance(param, Number):
        return [param.low, param.high]
    if isinstance(param, Choices):
        return [(), tuple(param.options)[:3]]
    return (
        list(param.options)
        if isinstance(param, Choice)
        else [False, True] * isinstance(param, Flag)
    )


@pytest.mark.parametrize("link", LINKS)
def test_each_control_at_its_ends(link):
    """Usually three of the algorithm's own. The data's controls are the same for all."""
    start = shortened(on_small_data(link))
    panel = Lab(start).panel
    names = sorted(set(panel.controls) - {"dataset", "algorithm"})
    moves = [(name, value) for name in names for value in ends(panel.params[name])]
    if not EVERYTHING:
        own = [each for each in moves if each[0] not in DATA_SETTINGS]
        moves = random.Random(link).sample(own, 3)
    for name, value in moves:
        check(Lab(start + "".join(f"&{name}={each}" for each in panel.params[name].tokens(value))))


DRAWING = encode_drawing(np.column_stack([ORDINARY + 3, np.arange(30) % 2]).clip(0, 10))
STARTS = [on_small_data(link) for link in LINKS + STUDIES if "stage=rules" not in link]
STARTS += ["home?", "lessons?", "lessons?lesson=core-points", "boosting?lesson=adaboost-by-hand"]
STARTS += ["case?stage=rules&dataset=wine", "data?tab=histograms", "data?dataset=moons&tab=scatter"]
STARTS += [f"{page}?dataset=draw&drawing={DRAWING}" for page in ("data", "clustering", "boosting")]
ANYWHERE = ["step", "tab", "hide", "lesson", "lesson_step", "drawing", "features", "target"]
FOREIGN = ["eps", "n_estimators", "min_support", "n_components", "a.algorithm", "b.k", "unheard_of"]
# Each takes a setting's good tokens to bad ones.
DAMAGES = [
    *(lambda good, word=word: [word] for word in ("", "-1", "0", "0.5", "nan", "inf", "-inf")),
    *(lambda good, word=word: [word] for word in ("1e308", "9" * 400, "true", "1,2;3", "未知 <b>")),
    *(lambda good, word=word: [word] for word in ("dbscan", "samme", "apriori", "species")),
    lambda good: [*good, *good],
    lambda good: [*good, "nan"],
    lambda good: [*good[:-1], good[-1][: len(good[-1]) // 2]],
]


def same(token, written):
    try:
        return float(token) == float(written) or token == written
    except ValueError:
        return token == written


@pytest.mark.parametrize(("start", "seed"), sliced([(a, b) for a in STARTS for b in range(5)], 5))
def test_damaged_links(start, seed):
    """A bad value is named in a notice, and the page shows what its mended address says."""
    chance, lab = (
        random.Random(f"{start}{seed}"),
        Lab(shortened(start) if start.startswith("case") else start),
    )
    if "tab" in lab.panel.params:
        lab.app.query_params["tab"] = chance.choice(list(lab.panel.params["tab"].options))
    page, declared = lab.run().panel.link.page or "home", lab.panel.params
    good = {name: param.tokens(lab.panel[name]) for name, param in declared.items()}
    # The first four seeds share out the page's own settings. The last damages its start.
    own = [name for name in declared if name not in parse_qs(start.partition("?")[2])]
    names = own[seed::4] if seed < 4 else [name for name in declared if name not in own][-1:]
    names += [*chance.sample(ANYWHERE, 2), chance.choice(FOREIGN)]
    bad = {name: chance.choice(DAMAGES)(good.get(name, [DRAWING])) for name in names}
    print(link := f"{page}?{urlencode(lab.link | bad, doseq=True)}")
    check(lab := Lab(link))
    if lab.app.error:
        return
    for name in (bad.keys() & lab.panel.params.keys()) - {"step"}:  # the player clamps its step
        used = lab.panel.params[name].tokens(lab.panel[name])
        assert f"link's {name} =" in lab.messages or any(same(bad[name][-1], t) for t in used), name
    mended = Lab(f"{page}?{urlencode(lab.link, doseq=True)}")
    assert "link's" not in mended.messages
    # A lesson supplies the step that a link leaves out.
    assert shown(mended) == shown(lab) or ("lesson" in lab.link and "step" in bad)


def shown(lab):
    """The words of the main picture, or of every frame of its replay."""
    boards = lab.boards()
    return [
        (frame["sentence"], frame["formula"], frame["tables"], frame["numbers"])
        for key in ("overview", "player", "summary")
        for frame in boards.get(key, {}).get("frames", ())
    ]


@pytest.mark.parametrize("link", sorted({*sliced(LINKS, 1), "network?algorithm=perceptron"}))
def test_other_data_and_another_algorithm_during_a_replay(link):
    chance, page = random.Random(link), link.partition("?")[0]
    lab = Lab(f"{shortened(on_small_data(link))}&step=1000")
    others = [name for name in FAMILIES[page] if name != lab.panel["algorithm"]]
    for change in (
        {"dataset": "ten-points"},
        {"algorithm": chance.choice(others)},
        {"dataset": "wine"},
    ):
        check(lab.set(**change))
        afresh = Lab(f"{page}?{urlencode(lab.link, doseq=True)}")
        assert shown(lab) == shown(afresh) and bool(lab.app.error) == bool(afresh.app.error)
        if "player" in lab.boards():
            assert lab.panel["step"] < len(lab.frames("player"))
