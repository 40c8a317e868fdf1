"""Find the peak of a likelihood, which is the bottom of the NLL's valley.

Nearly always one walk ends at an ordinary peak, and the first two functions are all that runs.
"""

from dataclasses import dataclass, replace

import numpy as np

from ..families.family import ByPart
from . import edges, rivals
from .linear import directions
from .objective import Objective
from .starts import first_guess
from .walk import End, walk

MOST_WALKS = 20


class ConvergenceError(ValueError):
    """The fit did not reach a maximum of the likelihood."""


@dataclass(frozen=True)
class Peak:
    """A maximum of the likelihood. root @ root.T is the inverse of the Hessian there.

    `null_space` and `settled` say which coefficients and rows ran off to an edge, if any did:
    see edges.py.
    """

    nll: float
    coefficients: np.ndarray
    root: np.ndarray
    null_space: ByPart
    settled: ByPart
    # How much higher the log-likelihood is at a chance step that was passed over: see rivals.py.
    passed_over: float = 0.0

    @property
    def at_edge(self) -> bool:
        """Whether any coefficient lacks an ordinary maximum."""
        return any(vectors.size for vectors in self.null_space.values())


def find_peak(objective: Objective, scaling: ByPart | None = None) -> Peak:
    """Return the best peak. `scaling` standardises each part's predictors, if that is known."""
    scaling = scaling or standard_scaling(objective)
    start = first_guess(objective, scaling)
    peak = walk_to_peak(objective, start, scaling)
    # A Poisson likelihood has only one peak. Some others have several.
    if peak is None or rivals.are_possible(objective, peak.root, peak.at_edge):
        return _best_of_several(objective, start, scaling, peak)
    return peak


def walk_to_peak(objective: Objective, start: np.ndarray, scaling: ByPart) -> Peak | None:
    """Return the peak that is reached from the coefficients `start`, if one is."""
    end = walk(objective, start, scaling)
    if end.root is not None and end.is_firm:
        return Peak(end.nll, end.coefficients, end.root, *edges.none(objective))
    return _follow_to_edge(objective, end)


def standard_scaling(objective: Objective) -> ByPart:
    """Return, for each part, the matrix that standardises its predictors."""
    return {part: directions(X).standardised for part, X in objective.rows.matrices.items()}


def _follow_to_edge(objective: Objective, end: End) -> Peak | None:
    """Hold the coefficients that are running off, and walk on with the others."""
    known = edges.none(objective)
    for _ in range(MOST_WALKS):
        if end.is_firm or not np.isfinite(end.nll):
            break
        scaling, found = edges.find(objective, end.coefficients)
        if end.root is not None and not found.go_beyond(known):
            break  # The errors are vast, but nothing more has run off.
        end, known = walk(objective, end.coefficients, scaling), found
    else:
        return None
    if end.root is None:
        return None
    return Peak(end.nll, edges.with_stand_ins(objective, end.coefficients, known), end.root, *known)


def _best_of_several(
    objective: Objective, start: np.ndarray, scaling: ByPart, first: Peak | None
) -> Peak:
    """Walk on from each rough end of `rivals.multistart` that promises a better peak."""

    def rank(peak: Peak) -> float:
        return peak.nll + float(rivals.step_penalty(objective, peak.coefficients))

    peaks, ends = [first] if first else [], rivals.multistart(objective, start, scaling)
    followed = [first.nll] if first else []
    for promise, nll, coefficients in ends:
        if any(rank(peak) < promise + rivals.WORTHWHILE for peak in peaks):
            break
        if any(abs(nll - known) < rivals.WORTHWHILE for known in followed):
            continue  # Many starts end in the same place.
        if peak := walk_to_peak(objective, coefficients, scaling):
            peaks.append(peak)
            followed += [nll, peak.nll]
    if not peaks:
        raise ConvergenceError(
            "The fit did not reach a maximum of the likelihood, so there are no estimates to "
            "report. The data may say too little for this model: try fewer terms (for a zero "
            "part, zero='~ 1') or a simpler family, and look for extreme values."
        )
    best, lowest_seen = min(peaks, key=rank), min([peaks[0].nll, *(end.nll for end in ends)])
    return replace(best, passed_over=max(best.nll - lowest_seen, 0))
