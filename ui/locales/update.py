"""Bring zh.po in step with the source: python -m ui.locales.update

New messages arrive untranslated, and those no longer used are dropped.
"""

import ast
from collections.abc import Iterator
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.pofile import read_po, write_po

from ui.locales import names
from ui.locales.language import LOCALES
from ui.teaching import glossary, lessons, theory

ROOT = Path(__file__).resolve().parents[2]
TEMPLATES = {"_": 1, "N_": 1, "ngettext": 2}  # how many each function takes
# Babel's own header is full of placeholders and dates.
HEADER = r"""# Simplified Chinese for MLScope. This translation is model-made.
msgid ""
msgstr ""
"Language: zh_Hans\n"
"Plural-Forms: nplurals=1; plural=0;\n"
"Content-Type: text/plain; charset=utf-8\n"

"""
MessageId = str | tuple[str, ...]


def messages_in(file: Path) -> Iterator[MessageId]:
    """A file's messages. Babel's own scanner would miss the calls inside f-strings."""
    calls = [node for node in ast.walk(ast.parse(file.read_bytes())) if isinstance(node, ast.Call)]
    for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
        templates = call.args[: TEMPLATES.get(getattr(call.func, "id", ""), 0)]
        if texts := [str(each.value) for each in templates if isinstance(each, ast.Constant)]:
            yield texts[0] if len(texts) == 1 else tuple(texts)


def source_messages() -> dict[MessageId, str]:
    """Every message, with the first place that uses it."""
    found: dict[MessageId, str] = {}
    for folder in ("pages", "ui", "algorithms", "datasets"):
        for file in sorted((ROOT / folder).rglob("*.py")):
            for message in messages_in(file):
                found.setdefault(message, file.relative_to(ROOT).as_posix())
    data_files = {
        "ui/lessons": lessons.messages(),
        "ui/labs": theory.messages(),
        "ui/teaching/glossary.toml": glossary.messages(),
        "datasets/builtin": names.messages(),
    }
    for place, messages in data_files.items():
        for message in messages:
            found.setdefault(message, place)
    return found


def stored(language: str) -> Catalog:
    with (LOCALES / f"{language}.po").open("rb") as file:
        return read_po(file)


def update() -> None:
    catalog, messages = stored("zh"), source_messages()
    known = {message.id: message.string for message in catalog if message.id}
    for old in known:
        catalog.delete(old)
    for message, place in messages.items():
        # Babel takes a percent sign for old-style formatting, which is never used here.
        catalog.add(message, known.get(message, ""), [(place, None)]).flags.clear()  # type: ignore[list-item]
    with (LOCALES / "zh.po").open("wb") as file:
        file.write(HEADER.encode())
        write_po(file, catalog, width=0, omit_header=True)


if __name__ == "__main__":
    update()
