"""The fitted model that `ig.fit` returns."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from .. import inputs
from ..families import Distribution
from . import bands, boundary, inference, prediction
from .covariance import Covariance, count_clusters, robust_covariance
from .linear import directions
from .mixed import MixedObjective, find_mixed_peak
from .objective import Objective
from .peak import find_peak
from .reading import read_counts, read_sample
from .sample import Sample
from .specification import Specification, callers_names, find_family, refuse_other_options
from .summary import Summary, summarise
from .target import own_rows, shifts_of, target


class Fit:
    """A fitted count regression. Make one with `ig.fit`.

    Where a method takes `new`, that is a table with the model's predictors and exposure. It
    defaults to the fitted rows, and a row with a missing value gives NaN.

    In a mixed model, `group` says which group to predict for: "seen" is each row's own, with its
    estimated shift; "typical" has a shift of 0; "average" is a new group picked at random. The
    default is "seen" if the rows name their groups, and otherwise "average".

    Attributes
    ----------
    family, formula, exposure, cluster, jackknife, frequency
        As given to `ig.fit`.
    zero : str or None
        The formula of the zero part, if the model has one.
    group : str or None
        The column of the random intercept, if the model has one.
    response : str
        The name of the count.
    nobs, n_dropped : int
        The rows used, and the rows left out for missing values.
    llf, aic, bic : float
        The log-likelihood and the information criteria; NaN for quasi-Poisson.
    df_resid : int
        The rows, less the coefficients of the count and zero parts.
    n_clusters : int or None
        The number of clusters.
    scale : float
        Quasi-Poisson's estimated variance over mean; 1 for the other families.
    boundary : list of str
        The parameters whose maximum lies at an edge. Their `params` are stand-ins extreme enough
        to predict with; see `boundary_limits` and `boundary_notes`.
    """

    def __init__(self, specification: Specification, sample: Sample) -> None:
        self.specification, self.sample, family = specification, sample, sample.family
        # These are the fitting: set up the NLL, and find where it is lowest.
        self.objective = Objective(family, sample.y, sample.rows, sample.frequency)
        if sample.groups is None:
            self.peak = find_peak(self.objective, sample.scaling)
        else:  # The formula has a random intercept.
            mixed = MixedObjective(**vars(self.objective), groups=sample.groups)
            self.objective, self.peak = find_mixed_peak(mixed)

        self.family, self.formula, self.zero = family.name, specification.formula, sample.zero
        self.exposure, self.cluster = specification.exposure, specification.cluster
        self.response, self.jackknife = sample.response, specification.jackknife
        self.frequency = specification.frequency
        self.group = sample.groups.name if sample.groups else None
        self.nobs, self.n_dropped = int(self.objective.copies.sum()), sample.n_dropped
        self.names, self.parts = _name_parameters(self.objective, sample)
        self.at_edge = boundary.at_edge(self.objective, self.peak)
        self.boundary = self.names[self.at_edge].tolist()
        self.df_resid = self.nobs - len(self.names) + len(family.extra)
        self.llf = np.nan if family.quasi else -self.peak.nll
        self.aic = -2 * self.llf + 2 * len(self.names)
        self.bic = -2 * self.llf + float(np.log(self.nobs)) * len(self.names)
        self.scale = self.dispersion if family.quasi else 1.0
        self.n_clusters = (
            None
            if sample.clusters is None
            else count_clusters(self.objective, self.peak, sample.clusters)
        )
        self.covariance = self._choose_covariance()

    def _choose_covariance(self) -> Covariance:
        clusters, quasi = self.n_clusters, self.objective.family.quasi
        if clusters is None and not (quasi or self.specification.robust):
            return Covariance.plain(self.peak.root)  # the usual case: the curvature says it all
        if quasi and self.df_dispersion < 1:
            raise ValueError(
                f"The model fits '{self.response}' exactly, leaving nothing to estimate the "
                "quasi-Poisson scale from. Use fewer terms."
            )
        if clusters is not None and clusters < 2:
            raise ValueError(
                f"'{self.cluster}' has only one group with data to fit, and cluster-robust errors "
                "compare groups. Leave out cluster=."
            )
        df = clusters - 1 if clusters else self.df_dispersion if quasi else np.inf
        if not (clusters or self.specification.robust):
            return Covariance.plain(self.peak.root * np.sqrt(self.scale), df=df)
        robust = robust_covariance(self.objective, self.peak, self.sample.clusters, self.jackknife)
        return replace(robust, df=df)

    # The estimates

    @property
    def params(self) -> pd.Series:
        """The estimates: the count part's, then the zero part's or sigma, then alpha."""
        estimates = self.peak.coefficients.copy()
        for name in self.objective.family.extra:  # such as alpha; a Poisson model has none
            is_zero = boundary.extra_limits(self.objective, self.peak).get(name) == 0
            place = self.parts == name
            estimates[place] = 0 if is_zero else np.exp(estimates[place])  # fitted as its log
        return pd.Series(estimates, self.names)

    @property
    def bse(self) -> pd.Series:
        """The standard errors; NaN for a parameter in `boundary`."""
        return pd.Series(np.sqrt(np.diag(self._covariance_matrix)), self.names)  # as in chapter 3

    @cached_property
    def _covariance_matrix(self) -> np.ndarray:
        root = self.coefficient_root
        for name in self.objective.family.extra:
            # A small change in log(alpha) is alpha times as big in alpha.
            root[self.parts == name] *= np.exp(self.peak.coefficients[self.parts == name])
        return root @ root.T  # usually the inverse of the Hessian: chapter 3's `one_over`

    @property
    def tvalues(self) -> pd.Series:
        """Each estimate over its error; NaN for alpha, because a test of 0 lies on its boundary."""
        with np.errstate(divide="ignore", invalid="ignore"):  # a robust error can be 0
            ratios = self.params.to_numpy() / self.bse.to_numpy()
        return pd.Series(np.where(self._is_logged, np.nan, ratios), self.names)

    @property
    def pvalues(self) -> pd.Series:
        """Two-sided Wald p-values: from t for quasi-Poisson and clusters, otherwise normal."""
        return pd.Series(self.covariance.p_value(self.tvalues.to_numpy()), self.names)

    @property
    def robust(self) -> bool:
        """Whether the errors are robust or cluster-robust."""
        return self.covariance.kind != "model"

    @property
    def df_inference(self) -> float:
        """The degrees of freedom of tests and intervals; infinite where they use the normal."""
        return self.covariance.df

    @property
    def boundary_limits(self) -> pd.Series:
        """Where each parameter in `boundary` is heading; NaN if the data do not say."""
        return pd.Series(self.limits, self.names)[self.at_edge]

    @property
    def boundary_notes(self) -> list[str]:
        """Why the parameters in `boundary` are at an edge, in words."""
        return boundary.explain(self.objective, self.peak, self.sample)

    def cov_params(self) -> pd.DataFrame:
        """Return the covariance matrix of the estimates."""
        return pd.DataFrame(self._covariance_matrix, self.names, self.names, copy=True)

    def conf_int(self, alpha: float = 0.05, method: str = "wald") -> pd.DataFrame:
        """Return confidence intervals, in columns 0 (lower) and 1 (upper) as statsmodels does.

        Parameters
        ----------
        alpha
            One minus the confidence level.
        method
            "wald" goes a multiple of the standard error either way (on the log scale for the
            parameter alpha). "profile" follows the likelihood itself, which is better in small
            samples and gives a one-sided limit for a parameter at an edge.
        """
        inputs.check_level(alpha, "alpha")
        ends = inference.intervals(self, np.arange(len(self.names)), 1 - alpha, method)
        with np.errstate(over="ignore"):
            ends[self._is_logged] = np.exp(ends[self._is_logged])
        return pd.DataFrame(ends, self.names)

    def rate_ratios(
        self, level: float = 0.95, method: str = "wald", per: Mapping[str, float] | None = None
    ) -> pd.DataFrame:
        """Return the factor by which each predictor multiplies the count part's rate.

        The intercept is a rate and not a ratio, so it has no row. Nor have the groups that take
        its place in ``y ~ 0 + group``. In truncated and two-part models the rate is that of the
        count part, not the mean of the observed counts.

        Parameters
        ----------
        level
            The confidence level.
        method
            "wald" or "profile"; see `conf_int`.
        per
            The step for some terms, such as ``{"depth": 100}``. The default step is 1.

        Returns
        -------
        pandas.DataFrame
            The columns rate_ratio, lower, upper, percent_change and p_value.
        """
        return inference.ratios(self, "count", "rate_ratio", level, method, per or {})

    def odds_ratios(
        self, level: float = 0.95, method: str = "wald", per: Mapping[str, float] | None = None
    ) -> pd.DataFrame:
        """Return the zero part's table, as `rate_ratios` does for the count part.

        The odds are those of an always-zero in a zero-inflated model, and of a non-zero count in
        a hurdle model.
        """
        if self.zero is None:
            raise ValueError(f"A {self.family} model has no zero part. Use rate_ratios().")
        if self.specification.zero is None and (caution := inference.exposure_caution(self)):
            raise ValueError(f"{caution} To see them anyway, refit with zero={self.zero!r}.")
        return inference.ratios(self, "zero", "odds_ratio", level, method, per or {})

    def group_shifts(self) -> pd.DataFrame:
        """Return what a mixed model adds to each group's log mean.

        The columns are shift (the most likely value, shrunk towards 0), std_err (its doubt, with
        the coefficients taken as known), rate_ratio (against a typical group) and rows.
        """
        if not isinstance(self.objective, MixedObjective):
            raise ValueError(
                "The model has no groups. Add a term such as (1 | site) to its formula."
            )
        groups, (z, spread, _) = self.objective.groups, shifts_of(self)
        sigma = self.params["sigma"]
        columns = {
            "shift": sigma * z + 0.0,
            "std_err": sigma * spread,
            "rate_ratio": np.exp(sigma * z),
        }
        columns["rows"] = groups.total(self.objective.copies).astype(np.int64)
        return pd.DataFrame(columns, pd.Index(groups.labels, name=groups.name))

    def summary(self, level: float = 0.95) -> Summary:
        """Return the table of estimates, which shows as HTML in a notebook and prints as text."""
        return summarise(self, level)

    # The data, and how well they fit

    @property
    def y(self) -> np.ndarray:
        """The counts that were fitted."""
        return self.row_by_row.sample.y.astype(np.int64)

    @property
    def data(self) -> pd.DataFrame:
        """The rows that were fitted, with their original index."""
        return self.row_by_row.sample.data

    @property
    def fittedvalues(self) -> pd.Series:
        """The mean count of each fitted row."""
        return self.predict()

    @cached_property
    def deviance(self) -> float:
        """Twice the log-likelihood lost against a perfect fit, with alpha held at its estimate."""
        return float(self.fitted.unit_deviance(self.sample.y) @ self.objective.copies)

    @cached_property
    def pearson_chi2(self) -> float:
        """The sum of the squared Pearson residuals (for quasi-Poisson, before scaling)."""
        return float(self.fitted.pearson_residuals(self.sample.y) ** 2 @ self.objective.copies)

    @cached_property
    def df_dispersion(self) -> int:
        """`df_resid` without the rows that cannot vary, such as a group with only zeros."""
        varies = boundary.rows_that_vary(self.objective, self.peak)
        if varies.all():
            return self.df_resid
        designs = [design.matrix[varies] for design in self.sample.designs.values()]
        return int(varies @ self.objective.copies) - sum(
            directions(X).standardised.shape[1] for X in designs
        )

    @property
    def dispersion(self) -> float:
        """`pearson_chi2` over `df_dispersion`: about 1 when the model's variance is right."""
        return self.pearson_chi2 / self.df_dispersion if self.df_dispersion > 0 else np.nan

    def design_matrices(self) -> tuple[pd.DataFrame, pd.DataFrame | None]:
        """Return the design matrices of the count part and of the zero part, if there is one."""
        sample = self.row_by_row.sample
        frames = {
            part: pd.DataFrame(design.matrix, sample.index, design.names, copy=True)
            for part, design in sample.designs.items()
        }
        return frames["count"], frames.get("zero")

    # Predictions

    def predict(self, new: pd.DataFrame | None = None, *, group: str | None = None) -> pd.Series:
        """Return each row's mean count, allowing for exposure, truncation and the zero part."""
        rows = target(self, new, group)
        return pd.Series(prediction.distribution(self, rows).mean(), rows.index, name=self.response)

    def distribution(
        self, new: pd.DataFrame | None = None, *, group: str | None = None
    ) -> Distribution:
        """Return the fitted distribution, with one set of parameters a row."""
        self.objective.family.require_probabilities("counts to predict or simulate")
        return prediction.distribution(self, target(self, new, group))

    def predict_mean(
        self, new: pd.DataFrame | None = None, level: float = 0.95, *, group: str | None = None
    ) -> pd.DataFrame:
        """Return the columns mean, lower and upper: the mean count with its confidence band.

        The band is a Wald interval for the log of the mean. For a row whose mean is fitted at an
        edge, such as one in a group with only zeros, it comes from the profile likelihood. That
        is done for up to five distinct such rows a call; with more, their open limit is NaN.
        """
        return bands.confidence_band(self, target(self, new, group), level)

    def predict_count(
        self, new: pd.DataFrame | None = None, level: float = 0.95, *, group: str | None = None
    ) -> pd.DataFrame:
        """Return the columns mean, lower and upper: where one new count is likely to fall.

        The interval allows for the count's own randomness and for the error in the count part's
        fitted rate. Counts are whole numbers, so it tends to cover more than `level`.
        """
        return bands.prediction_band(self, target(self, new, group), level)

    def predict_probabilities(
        self,
        new: pd.DataFrame | None = None,
        counts: Iterable[int] | None = None,
        *,
        group: str | None = None,
    ) -> pd.DataFrame:
        """Return the probability of each count, one column a count.

        By default `counts` runs from 0 to the largest count that was fitted.
        """
        return prediction.probabilities(self, target(self, new, group), counts)

    def simulate(
        self,
        n: int = 1,
        seed: int | np.random.Generator | None = None,
        new: pd.DataFrame | None = None,
        *,
        group: str | None = None,
    ) -> np.ndarray:
        """Return `n` sets of counts drawn from the fit, as an array of shape (n, rows).

        By default, a mixed model draws a new shift for each group in each set.
        """
        return prediction.simulate(self, new, group, n, seed)

    # Fitting again

    def refit(self, **changes: Any) -> "Fit":
        """Repeat the call to `ig.fit` with some changes, as in ``refit(family="zip")``."""
        refuse_other_options(changes)
        data = changes.pop("data", self.sample.source)
        changes["family"] = family = find_family(changes.get("family", self.specification.family))
        if not family.zero_prefix:
            changes.setdefault("zero", None)
        specification = replace(self.specification, **changes)
        scope = {**callers_names(), **self.sample.borrowed}
        return Fit(specification, read_sample(specification, data, scope))

    def with_counts(self, y: ArrayLike) -> "Fit":
        """Fit the same model to other counts, one for each fitted row.

        The formula is not read again, which makes this the quick way to run a simulation:
        ``[model.with_counts(y) for y in model.simulate(1000)]``.
        """
        if np.shape(y) != (self.nobs,):
            raise ValueError(
                f"y needs one count for each of the {self.nobs:,} fitted rows; its shape is "
                f"{np.shape(y)}."
            )
        sample = self.row_by_row.sample
        values = pd.Series(np.asarray(y), sample.index, name=self.response)
        counts = read_counts(values, self.objective.family)
        source, column = sample.source.copy(deep=False), np.full(len(sample.source), np.nan)
        column[sample.kept] = counts
        source[self.response] = column.astype(np.int64) if sample.kept.all() else column
        specification = self.row_by_row.specification
        if sample.worked_out:  # The new counts are now a column, under the response's name.
            formula = f"`{self.response}` ~{self.formula.split('~', 1)[1]}"
            specification = replace(specification, formula=formula)
        return Fit(specification, replace(sample, y=counts, source=source, worked_out=None))

    def __repr__(self) -> str:
        title = self.objective.family.title
        return f"<{title} fit of {self.formula}, {self.nobs:,} rows; see .summary()>"

    # For the rest of the package

    @cached_property
    def fitted(self) -> Distribution:
        """The distribution of each fitted row; for quasi-Poisson, the Poisson of the same mean.

        :meta private:
        """
        return prediction.distribution(self, own_rows(self))

    @property
    def row_by_row(self) -> "Fit":
        """This fit, with the rows of a frequency table written out.

        :meta private:
        """
        return self if self.frequency is None else self._repeated

    @cached_property
    def _repeated(self) -> "Fit":
        return Fit(replace(self.specification, frequency=None), self.sample.repeated())

    @cached_property
    def limits(self) -> np.ndarray:
        """The estimates, with where they are heading in place of those at an edge.

        :meta private:
        """
        heading = boundary.limits(self.objective, self.peak) if self.boundary else np.nan
        return np.where(self.at_edge, heading, self.params)

    @property
    def coefficient_root(self) -> np.ndarray:
        """The covariance's root, with NaN for each coefficient that has no standard error.

        :meta private:
        """
        # An ordinary fit has no NaN. The zeros add nothing, but give a NaN somewhere to go.
        root = np.column_stack([self.covariance.root, np.zeros(len(self.names))])
        root[self.at_edge | self.covariance.unmeasured.any(axis=1)] = np.nan
        return root

    @cached_property
    def _is_logged(self) -> np.ndarray:
        return np.array([part not in self.sample.designs for part in self.parts])


def _name_parameters(objective: Objective, sample: Sample) -> tuple[pd.Index, np.ndarray]:
    """Return each parameter's name, and the part that it belongs to."""
    prefixes = {"count": "", "zero": objective.family.zero_prefix}
    named = {
        part: [prefixes[part] + name for name in made.names]
        for part, made in sample.designs.items()
    }
    named |= {name: [name] for name in objective.family.extra}
    names = pd.Index([name for names in named.values() for name in names])
    if not names.is_unique:
        twice = names[names.duplicated()][0]
        raise ValueError(f"Two parameters would be called '{twice}'. Rename the column.")
    return names, np.array([part for part, names in named.items() for _ in names])
