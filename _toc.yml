# Drop or reorder any page here. Chapters keep their numbers: see docs/publishing.md.
format: jb-book
root: index
parts:
  - chapters:
      - file: chapters/preface
      - file: chapters/primer-logs
  - caption: The Poisson model
    chapters:
      - file: chapters/01-counts
      - file: chapters/02-line-or-curve
      - file: chapters/03-likelihood
      - file: chapters/04-interpretation
      - file: chapters/05-several-predictors
      - file: chapters/06-exposure
  - caption: When it does not fit
    chapters:
      - file: chapters/07-checking
      - file: chapters/08-overdispersion
      - file: chapters/09-negative-binomial
      - file: chapters/10-missing-zeros
      - file: chapters/primer-logistic
      - file: chapters/11-extra-zeros
  - caption: In the field
    chapters:
      - file: chapters/12-choosing
      - file: chapters/13-grouped-counts
      - file: chapters/14-planning
      - file: chapters/15-your-own-data
  - caption: Further
    chapters:
      - file: chapters/16-asking-the-model
      - file: chapters/17-rates-and-risks
      - file: chapters/18-bends-and-seasons
      - file: chapters/19-mixed-models
  - caption: Appendices
    chapters:
      - file: chapters/glossary
      - file: chapters/bibliography
      - file: chapters/other-software
      - file: chapters/python-traps
      - file: chapters/reference
      - file: chapters/instructors
