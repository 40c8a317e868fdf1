# Writes questions.json. From the project's root: Rscript tests/analysis/questions.R
# Needs car, glmmTMB, jsonlite, lme4, pscl and sandwich.
suppressMessages({
  library(car); library(glmmTMB); library(jsonlite); library(lme4); library(pscl); library(sandwich)
  library(splines)
})
load <- function(name) read.csv(file.path("data", paste0(name, ".csv")), stringsAsFactors = TRUE)
quine <- load("quine"); bio <- load("bioChemists"); grouse <- load("grouseticks"); owls <- load("Owls")
tight <- glm.control(1e-12, 100)

# The delta method, by numerical derivatives of the average prediction.
contrast <- function(b, V, mean_at, ratio) {
  value <- function(b) if (ratio) log(mean_at(b, 2) / mean_at(b, 1)) else mean_at(b, 2) - mean_at(b, 1)
  slopes <- sapply(seq_along(b), function(i) {
    h <- replace(0 * b, i, 1e-6); (value(b + h) - value(b - h)) / 2e-6
  })
  ends <- value(b) + c(0, -1, 1) * qnorm(0.975) * sqrt(drop(slopes %*% V %*% slopes))
  if (ratio) exp(ends) else ends
}
two_part <- function(m, ratio, V = vcov(m)) contrast(coef(m), V, function(b, i) {
  m$coefficients$count[] <- b[1:3]; m$coefficients$zero[] <- b[4:6]
  mean(predict(m, transform(bio, ment = c(2, 12)[i])))
}, ratio)
zip <- zeroinfl(art ~ fem + ment, bio, reltol = 1e-14)
hurdle <- hurdle(art ~ fem + ment, bio, reltol = 1e-14)
spline <- glm(art ~ fem + ns(ment, 3), poisson, bio, control = tight)
by_spline <- function(ratio) contrast(coef(spline), vcov(spline), function(b, i) {
  spline$coefficients <- b
  mean(predict(spline, transform(bio, ment = c(2, 12)[i]), type = "response"))
}, ratio)

terms <- function(table, statistic) list(
  terms = I(head(rownames(table), 4)), df = head(table$Df, 4),
  statistic = head(table[[statistic]], 4), p_value = head(table[[ncol(table)]], 4))
days <- function(family, formula = Days ~ Eth * Age + Sex) glm(formula, family, quine, control = tight)
wald <- function(m, term) {
  V <- vcovHC(m); b <- coef(m)
  tested <- attr(model.matrix(m), "assign") == match(term, labels(stats::terms(m)))
  drop(b[tested] %*% solve(V[tested, tested], b[tested]))
}

ticks <- glmer(TICKS ~ I((HEIGHT - 460) / 40) + factor(YEAR) + (1 | BROOD), grouse, poisson, nAGQ = 25,
               control = glmerControl("bobyqa"))
calls <- glmmTMB(SiblingNegotiation ~ FoodTreatment + offset(log(BroodSize)) + (1 | Nest), owls, nbinom2)
mixed <- function(b, se, sigma, shifts) list(params = unname(b), bse = unname(se), sigma = unname(sigma),
                                             shifts = head(shifts[[1]], 5))
out <- list(
  zip = list(ratio = two_part(zip, TRUE), difference = two_part(zip, FALSE)),
  hurdle_poisson = list(ratio = two_part(hurdle, TRUE), difference = two_part(hurdle, FALSE)),
  robust_zip = two_part(zip, TRUE, sandwich(zip)),
  spline = list(ratio = by_spline(TRUE), difference = by_spline(FALSE), llf = as.numeric(logLik(spline))),
  poisson_terms = terms(Anova(days(poisson)), "LR Chisq"),
  quasipoisson_terms = terms(Anova(days(quasipoisson), test = "F"), "F value"),
  wald = c(wald(days(poisson, Days ~ Eth + Age + Sex), "Age"), wald(days(poisson), "Eth:Age")),
  holm = p.adjust(c(0.01, 0.04, 0.03, 0.5, 0.012), "holm"),
  ticks = mixed(fixef(ticks), sqrt(diag(vcov(ticks))), attr(VarCorr(ticks)$BROOD, "stddev"), ranef(ticks)$BROOD),
  calls = c(mixed(fixef(calls)$cond, sqrt(diag(vcov(calls)$cond)), attr(VarCorr(calls)$cond$Nest, "stddev"),
                  ranef(calls)$cond$Nest), alpha = 1 / sigma(calls)))
writeLines(toJSON(out, auto_unbox = TRUE, digits = I(8), pretty = TRUE), "tests/analysis/questions.json")
