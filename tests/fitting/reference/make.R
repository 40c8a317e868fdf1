# Writes r_fits.json. From the project's root: Rscript tests/fitting/reference/make.R
# Needs MASS, pscl, glmmTMB, sandwich and jsonlite.
suppressMessages({
  library(MASS); library(pscl); library(glmmTMB); library(sandwich); library(jsonlite)
})

families <- c("poisson", "quasipoisson", "negbin", "truncated_poisson", "truncated_negbin",
              "zip", "zinb", "hurdle_poisson", "hurdle_negbin", "negbin1")
# Large columns are rescaled, because pscl and glmmTMB take their Hessians by finite differences.
studies <- list(
  list(data = "prussian", formula = "y ~ year", families = families[1:2]),
  list(data = "nitrofen", formula = "total ~ conc + I(conc**2)", families = families[c(1, 2, 4)]),
  list(data = "fishing", formula = "totabund ~ I(meandepth / 1000) + period",
       exposure = "sweptarea", families = families[1:4]),
  list(data = "nuts", formula = "cones ~ sntrees + sheight + scover", zero = "~ 1",
       families = families[-7]),
  list(data = "prinia", formula = "cap ~ length + fat", families = families[c(1, 4)]),
  list(data = "ships", formula = "incidents ~ type", exposure = "service",
       families = families[1:4]),
  list(data = "grouseticks", formula = "TICKS ~ I((HEIGHT - 460) / 40)", cluster = "BROOD",
       zero = "~ I((HEIGHT - 460) / 40)", families = families[c(1:3, 6, 8)]),
  list(data = "Owls", formula = "SiblingNegotiation ~ FoodTreatment * SexParent",
       zero = "~ FoodTreatment", exposure = "BroodSize", cluster = "Nest", families = families),
  list(data = "Salamanders", formula = "count ~ spp + mined", zero = "~ mined",
       families = families),
  list(data = "quine", formula = "Days ~ Eth + Sex + Age + Lrn", zero = "~ Eth",
       families = families),
  list(data = "bioChemists", formula = "art ~ fem + mar + kid5 + phd + ment",
       zero = "~ fem + ment", families = families),
  list(data = "NMES1988", formula = "visits ~ hospital + health + chronic + gender + school",
       zero = "~ chronic + insurance", families = families)
)

fit_one <- function(study, family) {
  d <- read.csv(file.path("data", paste0(study$data, ".csv")))
  d[] <- lapply(d, function(v) {
    if (is.character(v)) factor(v, sort(unique(v), method = "radix")) else v
  })
  formula <- study$formula
  if (!is.null(study$exposure)) {
    d <- d[d[[study$exposure]] > 0, ]
    formula <- sprintf("%s + offset(log(%s))", formula, study$exposure)
  }
  if (startsWith(family, "truncated")) d <- d[d[[all.vars(as.formula(formula))[1]]] > 0, ]
  two_part <- family %in% families[6:9]
  if (two_part) formula <- paste(formula, sub("~", "|", study$zero))
  f <- as.formula(formula)
  dist <- if (grepl("negbin|zinb", family)) "negbin" else "poisson"
  tight <- glm.control(1e-12, 100)
  m <- switch(family,
    poisson = glm(f, poisson, d, control = tight),
    quasipoisson = glm(f, quasipoisson, d, control = tight),
    # glm.nb's errors hold theta fixed; glmmTMB's come from the full observed information.
    negbin = glmmTMB(f, d, nbinom2),
    negbin1 = glmmTMB(f, d, nbinom1),
    truncated_poisson = glmmTMB(f, d, truncated_poisson),
    truncated_negbin = glmmTMB(f, d, truncated_nbinom2),
    zip = , zinb = zeroinfl(f, d, dist = dist, reltol = 1e-14),
    hurdle(f, d, dist = dist, reltol = 1e-14))
  tmb <- inherits(m, "glmmTMB")
  out <- list(
    data = study$data, formula = study$formula, family = family, exposure = study$exposure,
    zero = if (two_part) study$zero, llf = as.numeric(logLik(m)), aic = AIC(m),
    params = I(unname(if (tmb) fixef(m)$cond else coef(m))),
    bse = I(unname(sqrt(diag(if (tmb) vcov(m)$cond else vcov(m))))),
    alpha = if (family == "negbin1") sigma(m) else if (dist == "negbin") 1 / unname(if (tmb) sigma(m) else m$theta),
    means = unname(head(fitted(m), 5)))
  if (inherits(m, "glm")) {
    out$deviance <- deviance(m)
    out$scale <- summary(m)$dispersion
    out$pvalues <- unname(coef(summary(m))[, 4])
  }
  if (family == "poisson") out$profile <- unname(suppressMessages(confint(m)))
  if (!is.null(study$cluster) && family %in% c("poisson", "zip", "hurdle_poisson")) {
    errors <- function(v) unname(sqrt(diag(v)))
    groups <- d[[study$cluster]]
    out$cluster <- study$cluster
    out$robust <- list(rows = errors(sandwich(m)), groups = errors(vcovCL(m, groups, type = "HC0")))
    if (family == "poisson") {
      out$jackknife <- list(rows = errors(vcovHC(m, type = "HC3")),
                            groups = errors(vcovCL(m, groups, type = "HC3")))
    }
  }
  Filter(Negate(is.null), out)
}

cases <- unlist(lapply(studies, function(s) lapply(s$families, fit_one, study = s)), FALSE)
lines <- sapply(cases, toJSON, auto_unbox = TRUE, digits = I(10), na = "null")
writeLines(c("[", paste(lines, collapse = ",\n"), "]"), "tests/fitting/reference/r_fits.json")
