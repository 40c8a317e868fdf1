"""Where to start the walk: one good guess, and more if the likelihood may have several peaks."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from ..families.family import ByPart
from .linear import indicators, least_squares, stacked
from .objective import Objective, Rows
from .optimise import minimise

# A zero part whose log-odds have a standard error above this, in any row, is loosely determined.
LOOSE = 1.0
# A zero part is a step when a numeric predictor gives its log-odds a standard deviation above this.
STEEP = 6.0
# Among a few dozen zeros, some will lie beyond the last positive count by chance, and a step can
# claim them all. So a step must beat the other peaks by this much log-likelihood, and by 1 more for
# each coefficient that can place it.
STEP_PENALTY = 2.0
# The extra starts stop when they have this little left to gain, and must promise this much more.
WORTHWHILE = 0.01
SAMPLED_ROWS = 3000


def first_guess(objective: Objective, steps: ByPart) -> np.ndarray:
    """Return coefficients that should be near the peak."""
    near = _from_some_rows(objective, steps)
    return _from_least_squares(objective, steps) if near is None else near


def _from_least_squares(objective: Objective, steps: ByPart) -> np.ndarray:
    """Return coefficients from least squares on the logs of the counts, and the family's own."""
    family, y, rows = objective.family, objective.y, objective.rows
    # Truncation raises the smallest counts most, so a truncated count part aims lower.
    aim = np.maximum(y - family.lowest_counted / 2, 0) + 0.1
    weights = np.minimum(aim, 3) if family.count.extra else aim
    basis = steps["count"].T @ rows.matrices["count"].T
    weighted = basis * weights
    position = np.linalg.solve(weighted @ basis.T, weighted @ (np.log(aim) - rows.offsets["count"]))
    guess = {"count": steps["count"] @ position}
    if len(steps) > 1:
        mu = np.exp(np.clip(position @ basis + rows.offsets["count"], -50, 50))
        for part, level in family.start(y, mu).items():
            if part in steps:  # the coefficients that come closest to that level in every row
                guess[part] = level * steps[part] @ (rows.matrices[part].mean(axis=0) @ steps[part])
    return np.concatenate([guess[part] for part in steps])


def _from_some_rows(objective: Objective, steps: ByPart) -> np.ndarray | None:
    """Return the fit to a sample of a large table's rows, which saves steps on all of them."""
    rows, n = objective.rows, len(objective.y)
    if n < 8 * SAMPLED_ROWS or type(objective) is not Objective or objective.frequency is not None:
        return None
    some = np.random.default_rng(0).integers(n, size=SAMPLED_ROWS)
    matrices = {part: X[some] for part, X in rows.matrices.items()}
    offsets = {part: offset[some] for part, offset in rows.offsets.items()}
    sample = replace(objective, y=objective.y[some], rows=Rows(matrices, offsets))
    with suppress(np.linalg.LinAlgError):  # a rare group may be missing from the sample
        first = _from_least_squares(sample, steps)
        scaled = sample.rescaled(first, steps)
        end = minimise(scaled, np.zeros((1, scaled.rows.size)), WORTHWHILE)
        if np.linalg.eigvalsh(end.hessian).min() > 1 / LOOSE**2:
            return first + stacked(steps) @ end.position[0]
    return None


def may_have_rivals(objective: Objective, root: np.ndarray, at_edge: bool) -> bool:
    """Say whether the data pin a peak down so loosely that another may be better."""
    rows = objective.rows
    if not objective.family.other_starts(objective.y, rows.size):
        return False
    if at_edge or "zero" not in rows.where:
        return True
    errors = np.linalg.norm(rows.matrices["zero"] @ root[rows.where["zero"]], axis=1)
    return bool(errors.max() > LOOSE)


def multistart(
    objective: Objective, first: np.ndarray, steps: ByPart
) -> tuple[list[tuple[float, np.ndarray]], float]:
    """Walk roughly downhill from scattered starts.

    Return the penalised scores with their ends, best first, and the lowest NLL that was met.
    """
    family, scaled = objective.family, objective.rescaled(first, steps)
    many, where = family.other_starts(objective.y, len(first)) or 4, scaled.rows.where
    positions = np.zeros((many, scaled.rows.size))
    for part in where.keys() - {"count"}:
        level = scaled.rows.matrices[part].mean(axis=0)
        shifts = [1, -1.5, -4] if part == "zero" else [-4, 2, -1.5, 4]
        positions[:, where[part]] = np.resize(shifts, (many, 1)) * level
    if "zero" in where:
        # Half of the starts also tilt the zero part. The seed is fixed, so fits are repeatable.
        tilted = positions[many // 2 :, where["zero"]]
        tilted += np.random.default_rng(0).normal(0, 2, tilted.shape)
    ends = minimise(scaled, positions, WORTHWHILE)

    moves = ends.position @ stacked(steps).T
    scores = ends.nll + step_penalty(objective, first + moves)
    return [(scores[i], first + moves[i]) for i in np.argsort(scores)], ends.nll.min()


def step_penalty(objective: Objective, coefficients: np.ndarray) -> np.ndarray | float:
    """Return the penalty for each set of coefficients whose zero part is a step, or else 0."""
    if "zero" not in objective.rows.where:
        return 0.0
    log_odds = objective.rows.predictors(coefficients)["zero"].T
    groups = np.column_stack([indicators(objective.rows.matrices["zero"]), np.ones(len(log_odds))])
    within_groups = log_odds - groups @ least_squares(groups, log_odds)
    return (STEP_PENALTY + objective.rows.matrices["zero"].shape[1]) * (
        within_groups.std(axis=0) > STEEP
    )
