"""The parts of the teacher's screen, which the whole room sees. None of them holds a name."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date
from functools import lru_cache, partial

from algorithms.text import _, listed, ngettext
from ui.classes import markup
from ui.classes.entry import disk_warning
from ui.classes.gradebook import kind_of
from ui.classes.markup import Html, button, paragraph, switch, tag, together
from ui.classes.model import Activity, Classroom, Student
from ui.page.share import LOCAL_ONLY, is_local_link, qr_image
from ui.teaching.verdict import remarks


def attendance(classroom: Classroom, count: int) -> str:
    students = ngettext("{n} student", "{n} students", count)
    return f"{students} · {_('Locked')}" if classroom.locked else students


def join_at(address: str) -> Html:
    return together(_("Join at"), " ", tag("b", address.partition("//")[2]))


def code_of(classroom: Classroom) -> Html:
    return tag("b", tag("span", classroom.code[:3]), tag("span", classroom.code[3:]), kind="code")


@lru_cache(64)
def qr_code(link: str) -> Html:
    """Cached, as the welcome is drawn again for every student who joins."""
    return Html(qr_image(link))


def banner(classroom: Classroom, address: str, count: int) -> Html:
    joining = tag("span", join_at(address), " ", _("with the code"), " ", code_of(classroom))
    present = tag("span", attendance(classroom, count), kind="attendance")
    return together(joining, tag("small", markup.due_note(classroom)), present)


def welcome(classroom: Classroom, address: str, count: int) -> Html:
    words = tag(
        "div",
        tag("h2", markup.title_of(classroom.plan)),
        tag("p", join_at(address)),
        tag("p", _("with the code")),
        code_of(classroom),
        tag("p", attendance(classroom, count), kind="attendance"),
        tag("small", markup.due_note(classroom)),
        tag("small", _("To come back from another browser, copy the teacher's key under “More”.")),
        is_local_link(address) and tag("small", str(LOCAL_ONLY).replace("`", "")),
    )
    return tag("div", words, qr_code(f"{address}?code={classroom.code}"), kind="welcome")


def bar(label: str, count: int, total: int, kind: str = "", hidden: bool = False) -> Html:
    share = "" if hidden else f"--share: {count / max(total, 1):.0%}"
    number = not hidden and tag("b", str(count))
    return tag("div", tag("span", label), number, kind=f"bar {kind}", style=share)


def card(
    classroom: Classroom, activity: Activity, students: Sequence[Student], show_votes: bool
) -> Iterator[Html]:
    """A step's words, with how the room has answered."""
    step, revealed = activity.step, activity.id in classroom.revealed
    shown = partial(markup.text_of, classroom.plan, activity)
    answers, total = [each.answer(activity) for each in students], len(students)
    explained = revealed and step.explain  # the explanation takes the room of `say` and the tally
    if step.say and not explained:
        yield tag("p", shown(step.say))
    if step.ask:
        votes = Counter(each.choice for each in answers if each.choice)
        yield tag("p", shown(step.ask), kind="ask")
        hidden = not revealed and not show_votes
        for number, choice in enumerate(step.choices, 1):
            sign, kind = ("✓ ", "right") if revealed and number == step.answer else ("", "")
            yield bar(sign + shown(choice), votes[number], votes.total(), kind, hidden)
        if not explained:
            tally = _("Answered: {count} of {total}", count=votes.total(), total=total)
            yield tag("p", tally, kind="tally")
    elif step.goal:
        yield from map(paragraph, remarks(step, "unsolved", 0, shown))
        solved = sum(each.done for each in answers)
        yield tag("p", _("Solved: {count} of {total}", count=solved, total=total), kind="tally")
    if explained:
        yield tag("p", shown(step.explain))


def exercise(
    classroom: Classroom, activity: Activity, students: Sequence[Student]
) -> Iterator[Html]:
    answers, total = [each.answer(activity) for each in students], len(students)
    yield tag("h2", kind_of(activity))
    about = _("Everybody has their own numbers. A bar counts the students with every cell right.")
    yield tag("p", about)
    # A student who has typed nothing has no counts.
    questions = zip(*(each.right for each in answers if each.right), strict=False)
    for number, counts in enumerate(questions, 1):
        finished = sum(right == cells for right, cells in counts)
        yield bar(_("Question {number}", number=number), finished, total)
    yield bar(_("The whole exercise"), sum(each.done for each in answers), total, "right")
    if activity.id in classroom.revealed:
        yield tag("p", _("Each student now sees their own answer key."), kind="tally")


def revealed_note(classroom: Classroom) -> str:
    numbers = sorted(map(classroom.plan.places.index, classroom.revealed))
    text = _("Revealed steps take no more answers: {steps}.", steps=listed(map(str, numbers)))
    return text if numbers else ""


def menu(classroom: Classroom) -> Html:
    last_day = tag("input", type="date", value=classroom.due[:10], aria_label=_("Last day"))
    sure = _("Delete this class, with every name, answer and file? This cannot be undone.")
    warning = " ".join(filter(None, [disk_warning(), revealed_note(classroom)]))
    homework = button(_("Set as homework until"), "due", data_confirm=warning or None)
    secret = _("Whoever has it can see the marks and delete the class. Never show it.")
    expiry = _("It deletes itself on {date}.", date=date.fromtimestamp(classroom.expires))
    items = tag(
        "div",
        switch(_("Lock the class"), "lock", classroom.locked),
        button(_("Download the marks (CSV)"), "marks"),
        button(_("Copy the teacher's key"), "copy"),
        tag("small", secret),
        tag("p", homework, last_day),
        button(_("Start or open another class"), "leave", False),
        button(_("Delete the class"), "delete", data_confirm=sure, kind="wrong"),
        tag("small", expiry),
    )
    return tag("details", tag("summary", _("More")), items)
