"""What a student reads and presses in the lesson bar, and a small course to try it on."""

from pathlib import Path

COURSE = Path(__file__).parent / "course"


def bar(lab):
    return " ".join(each.value for each in lab.app.main.markdown).replace("\\", "")


def browser_holds(lab, items):
    """Run the page as after the browser has reported these items of its storage."""
    kept = lab.app.session_state["_storage"]
    kept.receive({"session": kept.session, "serial": 0, "items": items})
    return lab.run()


def stored(lab):
    return dict(lab.app.session_state["_storage"].items)
