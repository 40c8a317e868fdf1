"""Fit one model to many samples of counts at once, as a simulation needs to."""

from dataclasses import replace

import numpy as np

from .linear import stacked
from .optimise import minimise, newton_step
from .peak import standard_scaling
from .result import Fit
from .starts import first_guess

# The samples of one batch hold at most this many numbers, counting each coefficient of each row.
BATCH = 250_000


def refit_many(
    fit: Fit, counts: np.ndarray, tolerance: float = 1e-9
) -> tuple[np.ndarray, np.ndarray]:
    """Return the coefficients and their standard errors for each row of `counts`.

    Each sample's walk starts at the fit, and ends within `tolerance` of its best log-likelihood.
    Unlike `Fit.with_counts`, this neither names edges nor looks for other peaks.
    """
    rows = fit.sample.rows
    scaling, start = standard_scaling(fit.objective), fit.peak.coefficients.copy()
    for part, where in rows.where.items():
        if part != "count" and fit.peak.null_space[part].size:  # Nothing walks back from an edge.
            start[where] = first_guess(fit.objective, scaling)[where]
    scaled, scale = fit.objective.rescaled(start, scaling), stacked(scaling)
    coefficients, errors = [], []
    # A mixed model's objective takes one sample at a time.
    batches = len(counts) if fit.group else -(-counts.size * rows.size // BATCH)
    for y in np.array_split(counts.astype(float), min(batches, len(counts))):
        end = minimise(
            replace(scaled, y=y[0] if len(y) == 1 else y), np.zeros((len(y), rows.size)), tolerance
        )
        last_step = newton_step(end.gradient, end.hessian, reach=1.0)[0]
        coefficients.append(start + (end.position + last_step) @ scale.T)
        covariances = scale @ np.linalg.pinv(end.hessian, hermitian=True) @ scale.T
        errors.append(np.sqrt(abs(covariances.diagonal(0, 1, 2))))
    return np.vstack(coefficients), np.vstack(errors)
