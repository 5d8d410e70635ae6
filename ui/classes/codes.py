"""A class's code, the keys of the people in it, and their names."""

import hashlib
import secrets
import unicodedata
from collections.abc import Collection
from itertools import chain, count

from algorithms.text import N_, UserError

# No vowels, so that no code is a word, and nothing that looks like another sign from the back row.
LETTERS = "BCDFGHJKMNPQRSTVWXZ2346789"
CODE_LENGTH, LONGEST_NAME = 6, 40


def new_code() -> str:
    return "".join(secrets.choice(LETTERS) for __ in range(CODE_LENGTH))


def read_code(typed: str) -> str:
    """The code as it is stored, or "" if the text cannot be one."""
    code = "".join(filter(str.isalnum, unicodedata.normalize("NFKC", typed[:40]).upper()))
    return code if len(code) == CODE_LENGTH and set(code) <= set(LETTERS) else ""


def new_key() -> str:
    return secrets.token_hex(16)


def hash_of(key: str) -> str:
    return hashlib.sha256(key.encode(errors="replace")).hexdigest()


def read_name(typed: str) -> str:
    """The name on one line, without characters that cannot be seen."""
    visible = "".join(each for each in typed[:1000] if each.isprintable() or each.isspace())
    name = " ".join(unicodedata.normalize("NFC", visible).split())
    if not 1 <= len(name) <= LONGEST_NAME:
        raise UserError(N_("Type a name of 1 to {most} characters.", most=LONGEST_NAME))
    return name


def unused_name(name: str, taken: Collection[str]) -> str:
    folded = {each.casefold() for each in taken}
    names = chain([name], (f"{name} ({number})" for number in count(2)))
    return next(each for each in names if each.casefold() not in folded)
