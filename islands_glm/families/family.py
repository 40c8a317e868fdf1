"""A family: how a regression's linear predictors become a distribution for each row."""

from dataclasses import dataclass, field
from typing import ClassVar

import numpy as np

from ..precision import safe_exp
from .distribution import CountDistribution, Distribution

# One array for each part of a model: "count" (log mu), "zero" (log-odds), "alpha" (log alpha).
ByPart = dict[str, np.ndarray]


@dataclass(frozen=True)
class Family:
    """A count distribution with a log link. The subclasses treat zeros specially.

    Parameters
    ----------
    name, title
        What `family=` calls it, and what a summary does.
    count
        The class of its distribution.
    quasi
        Use only the distribution's mean and variance, and estimate a scale for the variance.
    held
        Extra parameters to hold at these values, rather than estimate.
    """

    name: str
    title: str
    count: type[CountDistribution]
    quasi: bool = False
    held: dict[str, float] = field(default_factory=dict)

    zeros: ClassVar[str] = "plain"
    # The lowest count that can occur, and the lowest that the count part describes.
    lowest: ClassVar[int] = 0
    lowest_counted: ClassVar[int] = 0
    # What the names of the zero part's parameters start with, and what its log-odds are of.
    zero_prefix: ClassVar[str] = ""
    zero_event: ClassVar[str] = ""
    # What the data are like where the zero part's chance has run to 0, and to 1.
    zero_edges: ClassVar[tuple[str, str]] = ("", "")
    # Whether longer watching, by itself, changes the zero part's chance.
    zero_follows_exposure: ClassVar[bool] = False

    @property
    def extra(self) -> list[str]:
        """The parameters that are estimated besides the coefficients, such as alpha."""
        return [name for name in self.count.extra if name not in self.held]

    def distribution(self, predictors: ByPart) -> Distribution:
        """Return the distribution of each row's count."""
        return self.with_zeros(self.base(predictors), predictors)

    def base(self, predictors: ByPart) -> CountDistribution:
        """Return the distribution before anything is done to its zeros."""
        mu = safe_exp(predictors["count"])
        extra = {
            name: safe_exp(_shared(predictors[name]))
            for name in self.count.extra.keys() - self.held.keys()
        }
        return self.count(mu, **extra, **self.held)  # such as Poisson(mu)

    def with_zeros(self, base: CountDistribution, predictors: ByPart) -> Distribution:
        """Return `base` with this family's treatment of zeros."""
        return base

    def start(self, y: np.ndarray, mu: np.ndarray) -> dict[str, float]:
        """Return a first guess at every predictor but the count part's, given rough means."""
        return {name: np.log(value) for name, value in self.count.start(y, mu).items()}

    def other_starts(self, y: np.ndarray, size: int) -> int:
        """Return how many more starts to try if `size` parameters are loosely determined."""
        return 4 if self.extra and np.count_nonzero(y > 1) < 8 * size else 0

    def caption(self, name: str) -> str:
        """Say what an extra parameter is, for a summary."""
        return self.count.extra[name]

    def meaning_of_zero(self, name: str) -> str:
        """Say what it means when an extra parameter's estimate is 0."""
        return (
            "the counts vary no more than Poisson counts do, so this is the same fit as the "
            "model's Poisson form."
        )

    def require_probabilities(self, purpose: str) -> None:
        """Refuse a quasi family, whose distribution is only a stand-in."""
        if self.quasi:
            raise ValueError(
                f"{self.title} gives a mean and a variance but no distribution and no "
                f"probabilities, so it has no {purpose}. Use family='negbin1', which has the "
                "same variance, or family='negbin'."
            )


def _shared(predictor: np.ndarray) -> np.ndarray:
    """Return the one value that every row shares, which spares working it out for each."""
    first = predictor[..., :1]
    return first.ravel()[0] if first.size == 1 else first
