"""Size limits that follow the memory, and the error for data that is past one."""

import math

from algorithms.text import Phrase, UserError

ANY_MEMORY = math.inf  # for a caller that knows of no limit
GIGABYTE = 10**9


class TooLargeError(UserError):
    """A sample of `rows` rows would fit. `setting` is the name in a link that takes one."""

    def __init__(self, message: Phrase, rows: int, setting: str = "sample") -> None:
        super().__init__(message)
        self.rows, self.setting = rows, setting

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return type(self), (self.args[0], self.rows, self.setting)


def scaled(limit: int, memory: float) -> int:
    """A limit set for 1 GB, scaled to `memory` bytes. It stops growing at 8 GB."""
    return int(limit * min(max(memory / GIGABYTE, 0.25), 8))
