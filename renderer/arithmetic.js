// numpy's ufuncs, by name, for single numbers. Python lists the same names in recipes.py.
import erfc from "@stdlib/math-base-special-erfc";
import gammaln from "@stdlib/math-base-special-gammaln";

const { abs, sign, sqrt, exp, expm1, log, log1p, log2, log10, floor, ceil, trunc, round } = Math;
const { sin, cos, tan, asin, acos, atan, atan2, sinh, cosh, tanh, max, min } = Math;

// numpy's remainder takes the sign of the divisor, JavaScript's that of the dividend.
const remainder = (a, b) => (a % b === 0 ? 0 * sign(b) : a % b < 0 !== b < 0 ? (a % b) + b : a % b);

export const arithmetic = {
  add: (a, b) => a + b,
  subtract: (a, b) => a - b,
  multiply: (a, b) => a * b,
  divide: (a, b) => a / b,
  power: (a, b) => (a === 1 || (a === -1 && abs(b) === Infinity) ? 1 : a ** b),
  remainder,
  floor_divide: (a, b) => (b ? round((a - remainder(a, b)) / b) : a / b),
  negative: (a) => -a,
  absolute: abs,
  rint: (a) => (abs(a % 1) === 0.5 ? 2 * round(a / 2) : round(a)),
  maximum: (a, b) => max(a, b),
  minimum: (a, b) => min(a, b),
  hypot: (a, b) => Math.hypot(a, b),
  isfinite: Number.isFinite,
  less: (a, b) => a < b,
  less_equal: (a, b) => a <= b,
  greater: (a, b) => a > b,
  greater_equal: (a, b) => a >= b,
  equal: (a, b) => a === b,
  not_equal: (a, b) => a !== b,
  logical_and: (a, b) => a !== 0 && b !== 0,
  logical_or: (a, b) => a !== 0 || b !== 0,
  where: (condition, a, b) => (condition !== 0 ? a : b),
  arcsin: asin,
  arccos: acos,
  arctan: atan,
  arctan2: atan2,
  ...{ sign, sqrt, exp, expm1, log, log1p, floor, ceil, trunc, sin, cos, tan, sinh, cosh, tanh },
  ...{ log2, log10, gammaln, erfc },
};
