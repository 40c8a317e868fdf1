"""Find the peak of a likelihood, which is the bottom of the NLL's valley, and its curvature.

Nearly always one walk downhill ends at an ordinary peak. But the likelihood may keep rising as a
parameter runs to an edge, as the log mean of a group with only zeros does. The rows concerned are
then fitted perfectly, or "settled". The directions that only they can detect are held where they
are, and the walk goes on in the others.
"""

from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from ..families.family import ByPart
from . import starts
from .linear import directions, least_squares, movement, stacked, weighted_directions
from .objective import Objective
from .optimise import minimise, newton_step, principal_axes

# A walk has arrived if its next step is shorter than this, and the valley curves up this clearly
# in every direction.
SHORT_STEP, CLEAR_CURVATURE = 1e-5, 1e-9
# A standard error this large may be only the rounding error of a parameter at an edge.
VAST_ERROR = 100
# A row whose log-probability responds less than this to a predictor says nothing about it.
SETTLED = 1e-7
# Beyond this, a parameter such as alpha has run to infinity.
LOG_HUGE = np.log(1e8)
MOST_WALKS = 20


class ConvergenceError(ValueError):
    """The fit did not reach a maximum of the likelihood."""


@dataclass(frozen=True)
class Peak:
    """A maximum of the likelihood.

    The covariance of the coefficients is root @ root.T. For each part, `null_space` holds the
    directions that the likelihood no longer detects, and `settled` flags the rows that ran off.
    """

    nll: float
    coefficients: np.ndarray
    root: np.ndarray
    null_space: ByPart
    settled: ByPart
    # How much higher the log-likelihood is at a chance step that was passed over.
    passed_over: float = 0.0

    @property
    def at_edge(self) -> bool:
        """Whether any coefficient lacks an ordinary maximum."""
        return any(vectors.size for vectors in self.null_space.values())


def find_peak(objective: Objective, steps: ByPart | None = None) -> Peak:
    """Return the best peak. `steps` are each part's standardised directions, if already known."""
    steps = steps or standardised_steps(objective)
    first = starts.first_guess(objective, steps)
    peaks, lowest_seen = [], np.inf
    with suppress(ConvergenceError):
        peaks.append(walk_to_peak(objective, first, steps))
    if not peaks or starts.may_have_rivals(objective, peaks[0].root, peaks[0].at_edge):
        rivals, lowest_seen = starts.multistart(objective, first, steps)
        for promise, start in rivals:
            if any(_rank(objective, peak) < promise + starts.WORTHWHILE for peak in peaks):
                break
            with suppress(ConvergenceError):
                peaks.append(walk_to_peak(objective, start, steps))
    if not peaks:
        raise ConvergenceError(
            "The fit did not reach a maximum of the likelihood, so there are no estimates to "
            "report. The data may say too little for this model: try fewer terms (for a zero "
            "part, zero='~ 1') or a simpler family, and look for extreme values."
        )
    if lowest_seen == np.inf:
        return peaks[0]
    best = min(peaks, key=lambda peak: _rank(objective, peak))
    return replace(best, passed_over=max(best.nll - min(lowest_seen, peaks[0].nll), 0))


def walk_to_peak(objective: Objective, coefficients: np.ndarray, steps: ByPart) -> Peak:
    """Return the peak that a walk from these coefficients reaches."""
    null_space = {part: np.zeros((len(step), 0)) for part, step in steps.items()}
    settled = {part: np.zeros(len(objective.y), dtype=bool) for part in steps}
    for _ in range(MOST_WALKS):
        scaled, unscale = objective.rescaled(coefficients, steps), stacked(steps)
        # In the rescaled objective, 0 stands for the coefficients that we have so far.
        end = minimise(scaled, np.zeros((1, scaled.rows.size)))
        [last_step], [gain] = newton_step(end.gradient, end.hessian, np.ones(1))
        coefficients = coefficients + unscale @ (end.position[0] + last_step)

        curvatures, axes = principal_axes(end.hessian[0])
        # Judge by the whole step: once cut to a reach, its parts can cancel.
        whole_step = axes @ (end.gradient[0] @ axes / np.maximum(curvatures, CLEAR_CURVATURE))
        if np.all(abs(whole_step) < SHORT_STEP) and np.all(curvatures > CLEAR_CURVATURE):
            # As in chapter 3, a standard error is 1 / sqrt(curvature). That holds along each axis
            # of the valley, and `root` says how much each axis's error moves each coefficient.
            errors = axes / np.sqrt(curvatures)
            peak = Peak(
                float(end.nll[0] - gain), coefficients, unscale @ errors, null_space, settled
            )
            if np.all(abs(errors) < VAST_ERROR) or not _has_new_edge(objective, peak):
                return _with_typical_rates(objective, peak) if peak.at_edge else peak
        if end.nll[0] == np.inf:
            break
        steps, null_space, settled = _set_aside_settled_rows(objective, coefficients)
    raise ConvergenceError


def standardised_steps(objective: Objective) -> ByPart:
    """Return each part's standardised directions."""
    return {part: directions(X).standardised for part, X in objective.rows.matrices.items()}


def _set_aside_settled_rows(
    objective: Objective, coefficients: np.ndarray
) -> tuple[ByPart, ByPart, ByPart]:
    """Return the directions that the unsettled rows detect, those they do not, and the settled."""
    steps, null_space, settled = {}, {}, {}
    predictors = objective.rows.predictors(coefficients)
    with np.errstate(all="ignore"):
        sensitivities = objective.sensitivity(coefficients)
    for part, sensitivity in sensitivities.items():
        settled[part] = ~(sensitivity > SETTLED)
        if part in objective.family.extra:
            settled[part] |= predictors[part] > LOG_HUGE
        X, weights = objective.rows.matrices[part][~settled[part]], sensitivity[~settled[part]]
        step, null_space[part] = weighted_directions(X, weights)
        steps[part] = step / abs(X @ step).max(axis=0, initial=0)
    return steps, null_space, settled


def _has_new_edge(objective: Objective, peak: Peak) -> bool:
    null_space = _set_aside_settled_rows(objective, peak.coefficients)[1]
    return any(null_space[part].size > known.size for part, known in peak.null_space.items())


def _with_typical_rates(objective: Objective, peak: Peak) -> Peak:
    """Give the median rate to rows that the count part never sees, such as a hurdle's zeros."""
    X, counted = objective.rows.matrices["count"], objective.y >= objective.family.lowest_counted
    if not counted.all() and (unknown := directions(X[counted]).null_space).size:
        coefficients = peak.coefficients[objective.rows.where["count"]]
        log_rate, known = X @ coefficients, ~peak.settled["count"]
        typical = np.median(log_rate[known]) if known.any() else 0
        coefficients += unknown @ least_squares(movement(X, unknown), typical - log_rate)
    return peak


def _rank(objective: Objective, peak: Peak) -> float:
    return peak.nll + float(starts.step_penalty(objective, peak.coefficients))
