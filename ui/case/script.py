"""The study as one script, joined from the labs' own code."""

from algorithms.case import ranking
from algorithms.case.contrast import contrast, segments_of
from algorithms.prediction.metrics import baseline_accuracy
from algorithms.source import embed, function
from algorithms.work import finish
from datasets.baskets import from_long
from ui.case.contest import Contest
from ui.case.study import Study
from ui.compare.families import ALGORITHMS
from ui.labs.clustering.script import kmeans_code, scores_code

FUNCTIONS = {"samme": "adaboost", "mlp": "network"}


def study_code(study: Study, contest: Contest | None) -> str:
    parts = [segment_code(study)]
    parts += [rules_code(study)] if study.has_baskets else []
    parts += [contest_code(contest)] if contest else []
    return "\n".join(parts)


def segment_code(study: Study) -> str:
    scene, X = study.segments, study.reduced.X
    return f"""# Chapters 1 and 2: clean, scale and reduce.
{study.reduced.code}
# Chapter 3: segment.
{kmeans_code(X, **scene.params)}segment_names = {list(scene.names)!r}
{scores_code(X, None, scene.fit)}
metrics = {{name: metrics[name] for name in ("n_clusters", "inertia", "silhouette")}}
metrics["explained_variance_ratio"] = pipeline[-1].explained_variance_ratio_.tolist()
metrics["segment_sizes"] = np.bincount(labels).tolist()
"""


def rules_code(study: Study) -> str:
    bought = study.purchases
    k, settings = study.segments.fit.count, study.settings
    return f"""# Chapter 4: each segment's rules, against the other segments.
{bought.write_code()}
{embed(from_long, segments_of, contrast, finish)}baskets = from_long(lines, "basket", "item")
segments = segments_of(baskets, lines, pd.Series(labels, data[{bought.table_column!r}]), {bought.owner!r})
min_support, min_confidence = {settings["min_support"]!r}, {settings["min_confidence"]!r}
contrasts = [
    finish(contrast(baskets, segments, {k}, each, min_support, min_confidence)) for each in range({k})
]
metrics["n_rules"] = [len(each.rules) if each else 0 for each in contrasts]
metrics["n_rules_apart"] = [len(each.apart) if each else 0 for each in contrasts]
"""


def contest_code(contest: Contest) -> str:
    data, settings = contest.data, contest.settings
    preparing = data.plan.code(set(), split=True)
    helpers = embed(ranking.judge, ranking.lift, baseline_accuracy)
    if contest.segmenting:
        helpers += embed(ranking.segmenter, ranking.with_segments)
        preparing += f"X = with_segments(X, segmenter(X[train], *{contest.segmenting}))\n"
    functions = function("prepare", "train", preparing, "X")
    for name, tuned in contest.tuned.items():
        fitting = ALGORITHMS[name].code(data.X, contest.y, 2, **tuned.params)
        functions += function(FUNCTIONS[name], "X, y, train, n_classes=2", fitting, "output[:, 1]")
    code = f"""# Chapter 5: predict. It starts again from the table, so nothing fitted above reaches it.
{data.code.removeprefix(data.dataset.code)}
{helpers}{functions}{data.folds_code(settings["folds"])}
y = (y == {contest.positive}).astype(int)  # {settings["positive"]!r} against the rest
metrics["baseline_accuracy"] = baseline_accuracy(y, train, test)
top = {settings["top"]!r}
# Each model has the settings that scored best on these folds.
for name, ranker in [("samme", adaboost), ("mlp", network)]:
    judged = np.array(
        [
            judge(y[train[valid]], ranker(prepare(train[fit]), y, train[fit])[train[valid]])
            for fit, valid in folds
        ]
    )
    metrics[f"{{name}}_cv_roc_auc"] = judged[:, 0].mean()
    metrics[f"{{name}}_cv_spread"] = judged[:, 0].std(ddof=1)
    metrics[f"{{name}}_cv_lift"] = lift(judged.mean(axis=0), top)

scores = {FUNCTIONS[contest.chosen]}(prepare(train), y, train)
"""
    if contest.tested is None:
        return code
    return code + (
        "tested = judge(y[test], scores[test])\n"
        'metrics["test_roc_auc"], metrics["test_lift"] = tested[0], lift(tested, top)\n'
    )
