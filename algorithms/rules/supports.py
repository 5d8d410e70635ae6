"""The minimum supports that are offered: round values, with finer steps near 1 for dense data."""

ROUND_VALUES = (1, 1.2, 1.5, 1.7, 2, 2.5, 3, 3.5, 4, 4.5, 5, 6, 7, 8, 9)
SUPPORTS = sorted(
    {float(f"{value}e{power}") for power in range(-7, 0) for value in ROUND_VALUES}
    | {percent / 100 for percent in [*range(50, 90, 5), *range(90, 101)]}
)


def supports_for(baskets: int) -> list[float]:
    return [stop for stop in SUPPORTS if stop >= min(1 / baskets, 0.1)]
