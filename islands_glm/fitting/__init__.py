"""`ig.fit`, from a formula to a fitted model. To follow a fit, read these in order:

1. `api.py`: the call itself.
2. `reading.py`: the table becomes the counts y and the design matrix X.
3. `objective.py`: the negative log-likelihood of some coefficients, for which it asks
   `families/poisson.py`, which uses the formula in `likelihoods.py`.
4. `optimise.py`: walking downhill to the lowest score.
5. `peak.py`: checking that the walk arrived, and reading standard errors from the curvature.
6. `result.py`: the `Fit` that you get back.
"""
