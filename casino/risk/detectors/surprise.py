"""A measure of surprise that may be looked at after every step: the Shiryaev-Roberts sum of e-values.

Each step multiplies it by a factor whose mean is at most 1 under honest play. It begins at a half, and gains another
half over each `span` steps, so that cheating which starts late is found too. By Ville's inequality, its chance of ever
reaching N is at most 1 in N in the first span, and half of that more for each later one.
"""

HEAD_START = 0.5
CEILING = 1e200
"""Far past any threshold, and short of overflow."""


def step(surprise: float, factor: float, span: int) -> float:
    return min((surprise + HEAD_START / span) * factor, CEILING)
