"""`ig.fit`, from a formula to a fitted model. A Poisson fit makes these calls, in this order:

    fit                              api.py
      read_sample                    reading.py    the table becomes y and X
      Fit                            result.py
        find_peak                    peak.py
          first_guess                starts.py     a rough start; any near one would do
          walk                       walk.py       scale the predictors, and
            minimise                 optimise.py   step downhill, scoring each try by
              Objective.at           objective.py  the NLL, which needs
                Family.distribution  ../families/family.py    mu = exp(b0 + b1 x), and
                log_probability      ../families/poisson.py   each count's
                  poisson_logpmf     ../likelihoods.py        y log(mu) - mu - log(y!)

On the way back, `walk` undoes the scaling and inverts the Hessian, `Peak` holds both results, and
`Fit` shows them as `params` and `bse`. The other files are for other models, for awkward data,
and for what you ask of a fit afterwards.
"""
