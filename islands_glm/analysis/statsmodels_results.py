"""Convert a statsmodels Poisson or negative binomial result to a `Fit`, and refuse any other."""

from dataclasses import replace
from typing import Any, NoReturn

import numpy as np
import pandas as pd
from scipy import linalg
from statsmodels.discrete import discrete_model
from statsmodels.genmod import families
from statsmodels.genmod.generalized_linear_model import GLM

from .. import inputs
from ..families import FAMILIES, Family
from ..fitting.design import Columns, Design
from ..fitting.formulas import names_in
from ..fitting.linear import ROUNDING, directions, least_squares
from ..fitting.objective import Rows
from ..fitting.result import Fit
from ..fitting.sample import Offset, Sample
from ..fitting.specification import Specification
from ..precision import TINY

GROUPED_ERRORS = ("cluster", "hac", "hac-panel", "hac-groupsum")
# A result may fall this far short of the best log-likelihood.
SHORTFALL = 0.05


class TheirDesign(Design):
    """A design matrix that statsmodels built, without any columns that others determine."""

    def __init__(self, result: Any, data: pd.DataFrame) -> None:
        model, self.result = result.model, result
        X, names = np.asarray(model.exog, dtype=float), _column_names(model)
        rank = directions(X).standardised.shape[1]
        self.kept = np.arange(rank)
        if rank < len(names):
            lengths = np.linalg.norm(X, axis=0) + TINY
            self.kept = np.sort(linalg.qr(X / lengths, mode="r", pivoting=True)[1][:rank])
        self.matrix, self.names = X[:, self.kept], [names[i] for i in self.kept]

        # statsmodels builds a formula with patsy or with formulaic, whose terms are much alike.
        spec = getattr(model.data, "model_spec", None) or getattr(model.data, "design_info", None)
        self.has_formula, self.variables, levels = spec is not None, [], []
        self._terms = {} if spec else {frozenset([n]): (n, [i]) for i, n in enumerate(self.names)}
        for term, place in spec.term_slices.items() if spec else ():
            codes = [getattr(factor, "code", None) or factor.expr for factor in term.factors]
            columns = [i for i, j in enumerate(self.kept) if place.start <= j < place.stop]
            self._terms[frozenset(codes)] = ":".join(codes), columns
            for code in codes:
                values, functions = ([code], []) if code in data else names_in(code)
                self.variables += [v for v in values if v in data and v not in self.variables]
                levels += values * ("C" in functions)
        if not self.has_formula:
            self.variables = names
        self.categorical = [
            name
            for name in self.variables
            if name in levels or inputs.is_categories(inputs.column(data, name))
        ]

    @property
    def term_columns(self) -> dict[frozenset[str], tuple[str, list[int]]]:
        return self._terms

    def for_rows(self, columns: Columns, index: pd.Index) -> np.ndarray:
        if not self.has_formula:
            return np.column_stack([inputs.numbers(columns[name]) for name in self.names])
        table = pd.DataFrame({n: np.asarray(v) for n, v in columns.items()}, range(len(index)))
        try:
            # statsmodels has no public way to the design matrix of new rows.
            return np.asarray(self.result._transform_predict_exog(table)[0], float)[:, self.kept]
        except Exception as error:  # its two formula engines share no narrower base class
            cause = str(error.__cause__ or error).splitlines()[0]
            raise ValueError(f"The new rows do not suit the model's formula: {cause}") from error


def from_statsmodels(result: Any) -> Fit:
    """Convert a GLM, Poisson or NegativeBinomial result, keeping its offset and its errors."""
    family, model = _family(result), result.model
    y = np.asarray(model.endog, dtype=float)
    if np.any((y < 0) | (y != np.round(y))):
        _refuse(f"{model.endog_names!r} holds values that are not counts")
    data, offset = _with_offset(model, _rows_used(model))
    design = TheirDesign(result, data)
    matrices = {"count": design.matrix} | {name: np.ones((len(y), 1)) for name in family.extra}
    offsets = dict.fromkeys(matrices, np.zeros(len(y))) | {"count": offset.of(data, len(y))}
    rows, kept = Rows(matrices, offsets), np.ones(len(y), dtype=bool)
    sample = Sample(family, data, kept, model.endog_names, y, rows, {"count": design}, offset)
    fit = Fit(Specification(str(getattr(model, "formula", "")), family), sample)

    # Their parameters as ours: without the redundant columns, and with alpha on the log scale.
    params, width = np.asarray(result.params), model.exog.shape[1]
    alpha = np.maximum(params[width:], TINY)
    merge = least_squares(design.matrix, np.asarray(model.exog, dtype=float))
    theirs = np.concatenate([merge @ params[:width], np.log(alpha)])
    with np.errstate(all="ignore"):
        nll = -family.distribution(rows.predictors(theirs)).log_probability(y).sum()
    if not nll < fit.peak.nll + SHORTFALL:
        _refuse(
            "it stopped short of the maximum likelihood (rescale the predictors or raise maxiter)"
        )
    _take_errors(fit, result, linalg.block_diag(merge, np.diag(1 / alpha)))
    return fit


def _take_errors(fit: Fit, result: Any, to_ours: np.ndarray) -> None:
    """Give the fit statsmodels' own scale, covariance and degrees of freedom."""
    kind = result.cov_type.lower()
    df = getattr(result, "df_resid_inference", result.df_resid) if result.use_t else np.inf
    fit.scale, root = float(result.scale), fit.peak.root * np.sqrt(result.scale)
    # At an edge, statsmodels' errors from the likelihood are noise.
    if result.normalized_cov_params is not None and (kind != "nonrobust" or not fit.boundary):
        covariance = np.nan_to_num(np.asarray(result.cov_params()))
        errors = np.sqrt(abs(covariance.diagonal())) + TINY
        variances, axes = np.linalg.eigh(covariance / np.outer(errors, errors))
        root = to_ours @ (errors[:, None] * axes * np.sqrt(np.maximum(variances, 0)))
    fit.covariance = replace(fit.covariance, root=root, df=df)
    if kind in GROUPED_ERRORS or kind.startswith("hc"):
        fit.covariance = replace(fit.covariance, kind="robust" if kind[:2] == "hc" else "clustered")


def _refuse(reason: str) -> NoReturn:
    raise ValueError(
        f"Cannot read this statsmodels model: {reason}. The diagnostics take unweighted Poisson, "
        "quasi-Poisson and negative binomial fits to counts, with a log link. ig.fit has these "
        "and the models for zeros."
    )


def _family(result: Any) -> Family:
    model = getattr(result, "model", None)
    if model is None:
        _refuse("it has not been fitted (call .fit())")
    if not hasattr(result, "cov_type") or hasattr(result, "constraints"):
        _refuse("it was fitted with a penalty or a constraint")
    if model.endog is None:
        _refuse("its data have been removed")
    if type(model) is discrete_model.Poisson:
        return FAMILIES["poisson"]
    if type(model) is discrete_model.NegativeBinomial:
        if model.loglike_method not in ("nb1", "nb2"):
            _refuse(f"it is {model.loglike_method}")
        if not 0 <= (alpha := float(np.asarray(result.params)[-1])) < np.inf:
            _refuse(f"the fit failed, leaving alpha at {alpha:g}")
        return FAMILIES["negbin1" if model.loglike_method == "nb1" else "negbin"]
    if type(model) is not GLM:
        _refuse(f"it is a {type(model).__name__}")
    if type(model.family) not in (families.Poisson, families.NegativeBinomial):
        _refuse(f"its family is {type(model.family).__name__}")
    if not isinstance(model.family.link, families.links.Log):
        _refuse(f"its link is {type(model.family.link).__name__}")
    if np.any(model.freq_weights != 1) or np.any(model.var_weights != 1):
        _refuse("it has weights")
    if isinstance(model.family, families.Poisson):
        return FAMILIES["poisson" if result.scale == 1 else "quasipoisson"]
    if result.scale != 1:
        _refuse("it is a negative binomial with a scale as well")
    alpha = float(model.family.alpha)
    return replace(
        FAMILIES["negbin"], name=f"negbin, alpha fixed at {alpha:.4g}", held={"alpha": alpha}
    )


def _column_names(model: Any) -> list[str]:
    return model.exog_names[: model.exog.shape[1]]


def _rows_used(model: Any) -> pd.DataFrame:
    if hasattr(model, "formula"):
        frame = pd.DataFrame(model.data.frame)
        dropped = getattr(model.data, "missing_row_idx", [])
        return frame.iloc[np.delete(np.arange(len(frame)), dropped)]
    return pd.DataFrame(model.exog, columns=_column_names(model), index=model.data.row_labels)


def _with_offset(model: Any, data: pd.DataFrame) -> tuple[pd.DataFrame, Offset]:
    """Trace the offset and the exposure to their columns, or give them columns of their own."""
    exposures, logs, constant = [], [], 0.0
    numbers = data.select_dtypes("number").drop(columns=model.endog_names, errors="ignore")

    def column_like(values: np.ndarray) -> list[str]:
        columns = ((name, c.to_numpy(float, na_value=np.nan)) for name, c in numbers.items())
        return [str(n) for n, c in columns if np.allclose(c, values, rtol=ROUNDING, atol=0)][:1]

    for kind in ("offset", "exposure"):  # statsmodels keeps the log of each
        if (stored := getattr(model, kind, None)) is None:
            continue
        logged = np.asarray(stored, dtype=float)
        if found := column_like(np.exp(logged)):
            exposures += found
        elif found := column_like(logged):
            logs += found
        elif not np.ptp(logged):
            constant += logged.flat[0]
        else:
            exposures.append(f"({kind})")
            data = data.assign(**{exposures[-1]: np.exp(logged)})
    return data, Offset(tuple(exposures), tuple(logs), constant)
