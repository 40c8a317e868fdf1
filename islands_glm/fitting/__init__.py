"""`ig.fit`, from a formula to a fitted model. These are a Poisson fit's main calls, in order:

    fit                              api.py
      read_sample                    reading.py    the table becomes y and X, and X gets a scaling
      Fit                            result.py
        find_peak                    peak.py
          first_guess                starts.py     a rough start; any near one would do
          walk_to_peak               peak.py
            walk, descend            walk.py       scale the predictors, and
              minimise               optimise.py   step downhill, scoring each try by
                Objective.at         objective.py  the NLL, which needs
                  distribution       ../families/family.py    mu = exp(b0 + b1 x), and
                  log_probability    ../families/poisson.py   each count's
                    poisson_logpmf   ../likelihoods.py        y log(mu) - mu - log(y!)

On the way back, `walk` finds a square root of the Hessian's inverse, and undoes the scaling.
`Fit.params` shows the coefficients, and `Fit.bse` turns that root into standard errors.

You can follow all that without the other files. They read formulas (with the library formulaic),
do matrix algebra, deal with other models and awkward data, and answer later questions of a fit.
"""
