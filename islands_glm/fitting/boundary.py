"""Name the parameters whose maximum lies at an edge, find where each is heading, and say why."""

from itertools import combinations

import numpy as np
import pandas as pd
from scipy import optimize

from ..messages import listing, name_rows
from .edges import FAR, LOG_HUGE
from .linear import ROUNDING, constant_coefficients, movement
from .objective import Objective
from .peak import Peak
from .sample import Sample


def at_edge(objective: Objective, peak: Peak) -> np.ndarray:
    """Flag the parameters that have no ordinary maximum."""
    flags = {part: vectors.any(axis=1) for part, vectors in peak.null_space.items()}
    if peak.at_edge:
        flags["count"] |= _falling_with_alpha(objective, peak) != 0
    return np.concatenate(list(flags.values()))


def extra_limits(objective: Objective, peak: Peak) -> dict[str, float]:
    """Return 0, inf or NaN (unknown) for each parameter like alpha that is at an edge."""
    limits = {}
    for name in objective.family.extra:
        if peak.null_space[name].size:
            is_huge = peak.coefficients[objective.rows.where[name]][0] > LOG_HUGE
            limits[name] = np.nan if peak.settled["count"].all() else np.inf if is_huge else 0.0
    return limits


def limits(objective: Objective, peak: Peak) -> np.ndarray:
    """Return where each parameter at an edge is heading: 0, -inf, inf or NaN (unknown)."""
    found, where = np.full(objective.rows.size, np.nan), objective.rows.where
    for part in where.keys() & {"count", "zero"}:
        null_space, heading = peak.null_space[part], headings(objective, peak, part)
        moves = (objective.rows.matrices[part] @ null_space * heading[:, None])[heading != 0]
        moves = np.unique(moves / np.linalg.norm(moves, axis=1, keepdims=True), axis=0)
        for j in np.flatnonzero(null_space.any(axis=1)) if len(moves) else ():
            # A sign is certain if every direction that carries those rows off shares it.
            for sign in (-1, 1):
                aim = sign * null_space[j] / np.linalg.norm(null_space[j])
                least = optimize.linprog(aim, -moves, -np.ones(len(moves)), bounds=(None, None))
                if least.success and aim @ least.x > 100 * ROUNDING:
                    found[where[part]][j] = sign * np.inf
    falling = _falling_with_alpha(objective, peak) * ~peak.null_space["count"].any(axis=1)
    found[where["count"]][falling != 0] = falling[falling != 0] * np.inf
    for name, limit in extra_limits(objective, peak).items():
        found[where[name]] = limit
    return found


def headings(objective: Objective, peak: Peak, part: str) -> np.ndarray:
    """Return -1 or 1 for the rows whose predictor is running to -inf or inf, and 0 for the rest."""
    family, rows = objective.family, objective.rows
    running = peak.settled[part] & movement(rows.matrices[part], peak.null_space[part]).any(axis=1)
    if part == "count":
        return -1 * (running & (objective.y == family.lowest_counted))
    # A zero that the count part makes certain says nothing about the zero part.
    running &= (objective.y > 0) | (headings(objective, peak, "count") == 0)
    log_odds = rows.predictors(peak.coefficients)[part]
    return np.sign(log_odds) * (running & (abs(log_odds) > FAR))


def rows_that_vary(objective: Objective, peak: Peak) -> np.ndarray:
    """Flag all rows but those that an edge makes certain, such as a group with only zeros."""
    if not peak.at_edge:
        return np.ones(len(objective.y), dtype=bool)
    distribution = objective.family.distribution(objective.predictors(peak.coefficients))
    return (distribution.variance() > np.exp(-FAR)) | ~peak.settled["count"]


def explain(objective: Objective, peak: Peak, sample: Sample) -> list[str]:
    """Return a sentence or two for each kind of edge that the fit has met."""
    family, notes = objective.family, []

    def rows(part: str, sign: int) -> str:
        flagged = headings(objective, peak, part) == sign
        if flagged.all() or not flagged.any():
            return "every row" * bool(flagged.any())
        among = objective.y >= (family.lowest_counted if part == "count" else 0)
        return name_rows(sample.index[flagged]) + _groups(sample, part, flagged, among)

    if peak.null_space["count"].size:
        lowest = (
            "ones, so their best rate" if family.lowest_counted else "zeros, so their best mean"
        )
        notes.append(
            f"The counts in {where} are only {lowest} is 0."
            if (where := rows("count", -1))
            else "Some count coefficients concern only rows with no positive count, so the data "
            "say nothing about them. Predictions there assume a typical rate. Merge those "
            "groups with others, or drop the term."
        )
    if family.zero_prefix and peak.null_space["zero"].size:
        notes += [
            f"{family.zero_edges[chance]} in {where}: the chance of {family.zero_event} there is "
            f"{chance}."
            for chance, sign in enumerate((-1, 1))
            if (where := rows("zero", sign))
        ] or ["Where the mean is 0, always-zeros cannot be told from other zeros."]
    for name, limit in extra_limits(objective, peak).items():
        if limit == 0:
            notes.append(f"{name} is 0: {family.meaning_of_zero(name)}")
        elif limit == np.inf:
            notes.append(
                f"{name} runs to infinity: the positive counts have too many ones and too long a "
                "tail for any finite value. Slopes and predicted counts hold, but the rate before "
                "truncation, and so the number of unseen zeros, cannot be estimated."
            )
    return notes


def _falling_with_alpha(objective: Objective, peak: Peak) -> np.ndarray:
    """Return the count coefficients' direction if alpha runs to infinity, taking every mu to 0."""
    X = objective.rows.matrices["count"]
    if np.inf not in extra_limits(objective, peak).values():
        return np.zeros(X.shape[1])
    return -constant_coefficients(X[~peak.settled["count"]])


def _groups(sample: Sample, part: str, flagged: np.ndarray, among: np.ndarray) -> str:
    """Name the levels of one or two categories that pick out just the flagged rows, if any do."""
    categories = sample.designs[part].categorical
    for names in [*combinations(categories, 1), *combinations(categories, 2)]:
        cells = pd.MultiIndex.from_frame(sample.data[list(names)])
        picked = cells[flagged].unique()
        if np.array_equal(cells.isin(picked) & among, flagged):
            levels = listing(":".join(map(str, cell)) for cell in picked)
            return f" (where {':'.join(names)} is {levels})"
    return ""
