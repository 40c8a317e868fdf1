"""Count distributions, and the regression families that are built from them.

`Poisson`, `NegativeBinomial` and `NegativeBinomial1` stand alone. `Truncated`, `ZeroInflated` and
`Hurdle` wrap any of them. Parameters may be numbers or arrays, which broadcast.

>>> float(ZeroInflated(Poisson(mu=2.0), always_zero=0.25).mean())
1.5
"""

from .distribution import CountDistribution, Distribution
from .family import Family
from .negbin import NegativeBinomial
from .negbin1 import NegativeBinomial1
from .poisson import Poisson
from .zero_families import HurdleFamily, InflatedFamily, TruncatedFamily
from .zeros import Hurdle, Truncated, ZeroInflated

# What `family=` can name.
FAMILIES = {
    family.name: family
    for family in [
        Family("poisson", "Poisson", Poisson),
        Family("quasipoisson", "Quasi-Poisson", Poisson, quasi=True),
        Family("negbin", "Negative binomial", NegativeBinomial),
        Family("negbin1", "Negative binomial (NB1)", NegativeBinomial1),
        TruncatedFamily("truncated_poisson", "Zero-truncated Poisson", Poisson),
        TruncatedFamily("truncated_negbin", "Zero-truncated negative binomial", NegativeBinomial),
        InflatedFamily("zip", "Zero-inflated Poisson", Poisson),
        InflatedFamily("zinb", "Zero-inflated negative binomial", NegativeBinomial),
        HurdleFamily("hurdle_poisson", "Hurdle Poisson", Poisson),
        HurdleFamily("hurdle_negbin", "Hurdle negative binomial", NegativeBinomial),
    ]
}

__all__ = [
    "FAMILIES",
    "CountDistribution",
    "Distribution",
    "Family",
    "Hurdle",
    "HurdleFamily",
    "InflatedFamily",
    "NegativeBinomial",
    "NegativeBinomial1",
    "Poisson",
    "Truncated",
    "TruncatedFamily",
    "ZeroInflated",
]
