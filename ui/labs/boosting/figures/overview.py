"""The first view: the model's picture, its error by round, and what they say."""

from algorithms.text import _, ngettext
from ui.charts.board import Board, Chart
from ui.labs.boosting.figures.learners import tree_chart
from ui.labs.boosting.figures.votes import picking_chart
from ui.labs.boosting.scene import Boosted, errors_of, rival, stages_shown
from ui.prediction.figures.curves import TEST, TRAINING, error_axis, log_axis, stage_chart
from ui.prediction.figures.findings import error_worsening, joined, standing


def headline(scene: Boosted) -> list[tuple[str, str]]:
    numbers = scene.headline()
    if scene.balanced:
        return numbers  # the rare class's scores take the room
    if not scene.n_classes:
        name = _("Test RMSE") if scene.tested else _("Training RMSE")
        numbers.append((name, scene.error_text(scene.error(scene.judged))))
    elif scene.algorithm.path:
        numbers.append((_("Rounds"), str(scene.stage)))
    if scene.algorithm.path:
        name, value = rival(scene, "tree").judged_score()
        numbers.append((_("{score}, one full tree", score=name), value))
    else:
        # Every split adds one leaf and two nodes; a stump lists only its leaves.
        numbers.append((_("Leaves"), f"{len(scene.model.learners[0].values) // 2 + 1:,}"))
    return numbers


def progress(scene: Boosted) -> str:
    (first, training), (first_test, test) = (
        map(scene.error_text, side) for side in errors_of(scene)[:, [0, scene.stage - 1]]
    )
    words = {"measure": scene.error_name, "training": training, "test": test}
    if not scene.tested:
        text = ngettext(
            "After {n} round, training {measure} is {training}. There are no test rows.",
            "After {n} rounds, training {measure} has gone from {first} to {training}. There are no test rows.",
            scene.stage,
            first=first,
            **words,
        )
    elif scene.stage == 1:
        text = _(
            "With one learner, training {measure} is {training} and test {measure} is {test}.",
            **words,
        )
    else:
        text = _(
            "After {n} rounds, training {measure} has gone from {first} to {training}, "
            "and test {measure} from {first_test} to {test}.",
            n=scene.stage,
            first=first,
            first_test=first_test,
            **words,
        )
    return text


def reading(scene: Boosted) -> str:
    stopped = scene.stage < scene.params.get("n_estimators", 0)
    notes = scene.model.notes if stopped else ()
    if scene.diverged:
        diverged = _(
            "The model diverged: each round overshoots further than the last. Lower the learning rate."
        )
        return joined(diverged, progress(scene), *notes)
    worse = error_worsening(scene, errors_of(scene)[:, : scene.stage])
    # From the first round to the last, an error that has turned upwards would still seem to fall.
    return joined(standing(scene), worse or progress(scene), overshooting(scene), *notes)


def overshooting(scene: Boosted) -> str:
    training = errors_of(scene)[0, : scene.stage]
    if scene.stage < 10 or scene.params.get("learning_rate", 0) <= 1 or training[-1] <= training[0]:
        return ""
    return _(
        "Even the training rows are fitted worse than by one learner: try a lower learning rate."
    )


def diagnostic(scene: Boosted) -> Chart:
    if not scene.algorithm.path:
        return tree_chart(scene, 0, levels=2)
    training, test = errors_of(scene)
    curves = [(_("Training"), TRAINING, training), (_("Test"), TEST, test)]
    title = _("Training and test error") if scene.tested else _("Training error")
    up = error_axis(scene)
    if scene.model.diverged(stages_shown(scene)[-1]):
        up |= log_axis(errors_of(scene))
    return stage_chart(scene, stages_shown(scene), curves, title, up)


def overview(scene: Boosted) -> Board:
    return Board([picking_chart(scene), diagnostic(scene)], headline(scene), reading(scene))
