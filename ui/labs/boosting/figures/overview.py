"""The first view: the model's picture, its error by round, and what they say."""

from algorithms.text import _
from ui.charts.board import Board, Chart
from ui.labs.boosting.figures.votes import picking_chart
from ui.labs.boosting.scene import Boosted, errors_of, rival, stages_shown, stop_notes
from ui.prediction.figures.curves import TEST, TRAINING, error_axis, log_axis, stage_chart
from ui.prediction.figures.findings import error_worsening, joined, standing


def headline(scene: Boosted) -> list[tuple[str, str]]:
    if scene.balanced:
        return scene.headline()  # there is no room for a single tree's score, so none is fitted
    extra = _("Rounds"), str(scene.stage)
    if not scene.n_classes:
        name = _("Test RMSE") if scene.tested else _("Training RMSE")
        extra = name, scene.error_text(scene.error(scene.judged))
    name, value = rival(scene, "tree").judged_score()
    return scene.headline(extra, (_("{score}, one full tree", score=name), value))


def progress(scene: Boosted) -> str:
    """How the ensemble compares with its first learner."""
    first, last = errors_of(scene)[int(scene.tested), [0, scene.stage - 1]]
    if scene.tested:
        name = _("test {measure}", measure=scene.error_name)
    else:
        name = _("training {measure}", measure=scene.error_name)
    words: dict[str, object] = {"n": scene.stage, "error": name}
    words |= {"first": scene.error_text(first), "last": scene.error_text(last)}
    if scene.stage == 1:
        return _("With one learner, {error} is {last}.", **words)
    if words["first"] == words["last"]:
        return _(
            "Together, {n} learners do as well as the first alone: {error} is {last}.", **words
        )
    if last < first:
        return _(
            "Together, {n} learners do better than the first alone: {error} falls from {first} to {last}.",
            **words,
        )
    return _(
        "Together, {n} learners do worse than the first alone: {error} rises from {first} to {last}.",
        **words,
    )


def summary(scene: Boosted) -> str:
    if scene.diverged:
        diverged = _(
            "The model diverged: each round overshoots further than the last. Lower the learning rate."
        )
        return joined(diverged, progress(scene), *stop_notes(scene))
    worse = error_worsening(scene, errors_of(scene)[:, : scene.stage])
    # From the first round to the last, an error that has turned upwards would still seem to fall.
    return joined(
        standing(scene), worse or progress(scene), overshooting(scene), *stop_notes(scene)
    )


def overshooting(scene: Boosted) -> str:
    training = errors_of(scene)[0, : scene.stage]
    if scene.stage < 10 or scene.params.get("learning_rate", 0) <= 1 or training[-1] <= training[0]:
        return ""
    return _(
        "Even the training points are fitted worse than by one learner, so try a lower learning rate."
    )


def error_chart(scene: Boosted) -> Chart:
    training, test = errors_of(scene)
    curves = [(_("Training"), TRAINING, training), (_("Test"), TEST, test)]
    title = _("Training and test error") if scene.tested else _("Training error")
    up = error_axis(scene)
    if scene.model.diverged(stages_shown(scene)[-1]):
        up |= log_axis(errors_of(scene))
    return stage_chart(scene, stages_shown(scene), curves, title, up)


def path_board(scene: Boosted) -> Board:
    """The overview without the model's picture."""
    return Board([error_chart(scene)], headline(scene), summary(scene))


def overview(scene: Boosted) -> Board:
    return Board([picking_chart(scene), error_chart(scene)], headline(scene), summary(scene))
