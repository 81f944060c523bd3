// Decimal arithmetic on plain JavaScript numbers, so that `0.1 + 0.2 = 0.3`. A decimal of at most 15 significant digits
// is uniquely identified by its nearest double, so such a double (a "short decimal") stands for that decimal. If the
// operands and the exact result of an operation are short decimals, the functions here return that result. Otherwise
// they return a double approximation.

const SIGNIFICANT_DIGITS = 15;
const MANTISSA_LIMIT = 1e15;
/** 10^22 is the greatest power of ten that a double represents exactly. */
const MAX_SCALE_EXPONENT = 22;

/**
 * For the biased binary exponent of a double `x`, the factor 10^k such that `|x| * 10^k` is in [10^14, 2 * 10^15). The
 * entry is NaN if k is negative or above 22, where 10^k is not an exact double.
 */
const SCALES = /* @__PURE__ */ createScaleTable();
const doubleBuffer = /* @__PURE__ */ new DataView(/* @__PURE__ */ new ArrayBuffer(8));

function createScaleTable(): Float64Array {
  const scales = new Float64Array(2048).fill(NaN);
  for (let binaryExponent = -30; binaryExponent < 50; binaryExponent++) {
    const exponent = SIGNIFICANT_DIGITS - 1 - Math.floor(binaryExponent * Math.log10(2));
    if (exponent <= MAX_SCALE_EXPONENT) scales[binaryExponent + 1023] = Number(`1e${exponent}`);
  }
  return scales;
}

function getScale(value: number): number {
  doubleBuffer.setFloat64(0, value, true);
  return SCALES[(doubleBuffer.getUint32(4, true) >>> 20) & 0x7ff];
}

/** Rounds `value`, whose magnitude must be below 2^51, to an integer. Unlike `Math.round`, it has no branch. */
function roundToInteger(value: number): number {
  return value + 6755399441055744 - 6755399441055744;
}

/**
 * Whether `value` may be a decimal of at most 15 significant digits. Always true for a magnitude outside about 1e-8 to
 * 1e15, for which `getScale` has no power of ten to test it with.
 */
function mayBeShortDecimal(value: number): boolean {
  const scale = getScale(value);
  return roundToInteger(value * scale) / scale === value || scale !== scale;
}

export function addReals(a: number, b: number): number {
  const larger = Math.max(Math.abs(a), Math.abs(b));
  const scale = getScale(larger);
  const scaledA = roundToInteger(a * scale);
  const scaledB = roundToInteger(b * scale);
  if (scaledA / scale === a && scaledB / scale === b) return (scaledA + scaledB) / scale;
  return scale === scale && Math.abs(a + b) >= larger ? a + b : addWithCancellation(a, b, scale);
}

/**
 * The slow path of `addReals`, for operands that do not both become integers when multiplied by `scale`, the power of
 * ten that gives the larger one about 15 integer digits. If leading digits cancel, the sum may still fit in 15
 * digits, and is computed in exact decimal arithmetic. Otherwise returns `a + b`.
 */
function addWithCancellation(a: number, b: number, scale: number): number {
  const sum = a + b;
  const isApproximate =
    getScale(sum) <= scale ||
    getScale(Math.min(Math.abs(a), Math.abs(b))) <= scale ||
    !(mayBeShortDecimal(a) && mayBeShortDecimal(b));
  return isApproximate ? sum : computeExactly(a, b, sum, addDecimals);
}

export function subtractReals(a: number, b: number): number {
  return addReals(a, -b);
}

export function multiplyReals(a: number, b: number): number {
  return mayBeShortDecimal(a) && mayBeShortDecimal(b) ? multiplyShortDecimals(a, b) : a * b;
}

function multiplyShortDecimals(a: number, b: number): number {
  const product = a * b;
  const candidate = roundToShortDecimal(product);
  if (candidate === product) return product;
  if (Number.isNaN(candidate * getScale(a) * getScale(b))) return computeExactly(a, b, product, multiplyDecimals);
  return isExactProduct(a, b, candidate) ? candidate : product;
}

/**
 * Divides in decimal arithmetic if the operands and the quotient have at most 15 significant digits, and otherwise
 * returns a double approximation. `divisor` must not be 0.
 */
export function divideReals(dividend: number, divisor: number): number {
  return mayBeShortDecimal(divisor) && mayBeShortDecimal(dividend)
    ? divideShortDecimals(dividend, divisor)
    : dividend / divisor;
}

function divideShortDecimals(dividend: number, divisor: number): number {
  const quotient = dividend / divisor;
  const candidate = roundToShortDecimal(quotient);
  if (candidate === quotient) return quotient;
  if (Number.isNaN(candidate * getScale(dividend) * getScale(divisor)))
    return computeExactly(dividend, divisor, quotient, divideDecimals);
  return isExactProduct(candidate, divisor, dividend) ? candidate : quotient;
}

/** Rounds `value` to 15 significant decimal digits. Returns NaN for a magnitude outside about 1e-8 to 1e15. */
function roundToShortDecimal(value: number): number {
  let scale = getScale(value);
  if (Math.abs(value * scale) >= MANTISSA_LIMIT) scale = scale > 1 ? scale / 10 : NaN;
  return roundToInteger(value * scale) / scale;
}

/**
 * Whether `a * b = product` holds exactly in decimal arithmetic. The caller must ensure that each argument has at most
 * 15 significant digits and a magnitude from about 1e-8 to 1e15.
 */
function isExactProduct(a: number, b: number, product: number): boolean {
  const scaleA = getScale(a);
  const scaleB = getScale(b);
  const productScale = getScale(product);
  const scaledA = roundToInteger(a * scaleA);
  const scaledB = roundToInteger(b * scaleB);
  const scaledProduct = roundToInteger(product * productScale);
  // `a`, `b` and `product` were each multiplied by a power of ten to get an integer, so the product is exact if
  // `scaledA * scaledB = scaledProduct * factor`, where `factor` is `scaleA * scaleB / productScale`. Dividing first,
  // the larger power by the smaller, keeps each intermediate result exact.
  const factor = scaleA >= productScale ? (scaleA / productScale) * scaleB : scaleB / (productScale / scaleA);
  return (
    scaledA * scaledB === scaledProduct * factor &&
    computeProductError(scaledA, scaledB) === computeProductError(scaledProduct, factor)
  );
}

/** Returns the exact difference between the true product and the double `a * b`, by Dekker's algorithm. */
function computeProductError(a: number, b: number): number {
  const highA = getHighBits(a);
  const highB = getHighBits(b);
  return highA * highB - a * b + highA * (b - highB) + (a - highA) * highB + (a - highA) * (b - highB);
}

/** Rounds `value` to 26 significant bits. */
function getHighBits(value: number): number {
  const spread = value * 134217729;
  return spread - (spread - value);
}

/** The value `mantissa * 10^exponent`. */
interface ScaledInteger {
  readonly mantissa: bigint;
  readonly exponent: number;
}

/** Returns `value` as a decimal mantissa and exponent, or `undefined` if it needs more than 15 significant digits. */
export function parseShortDecimal(value: number): ScaledInteger | undefined {
  if (!Number.isFinite(value)) return undefined;
  const [significand, exponent] = value.toExponential().split('e');
  const [integerDigit, fraction = ''] = significand.split('.');
  if (fraction.length >= SIGNIFICANT_DIGITS) return undefined;
  return { mantissa: BigInt(integerDigit + fraction), exponent: Number(exponent) - fraction.length };
}

/**
 * Applies `operation` to `a` and `b` as decimals, in slow bigint arithmetic. If an operand is 0 or is not a decimal of
 * at most 15 significant digits, returns `approximation`, the caller's floating-point result of the same operation.
 */
function computeExactly(
  a: number,
  b: number,
  approximation: number,
  operation: (a: ScaledInteger, b: ScaledInteger) => ScaledInteger,
): number {
  const left = a !== 0 && b !== 0 && parseShortDecimal(a);
  const right = left && parseShortDecimal(b);
  if (!left || !right) return approximation;
  const { mantissa, exponent } = operation(left, right);
  return Number(`${mantissa}e${exponent}`);
}

function addDecimals(a: ScaledInteger, b: ScaledInteger): ScaledInteger {
  const exponent = Math.min(a.exponent, b.exponent);
  const alignMantissa = (term: ScaledInteger): bigint => term.mantissa * 10n ** BigInt(term.exponent - exponent);
  return { mantissa: alignMantissa(a) + alignMantissa(b), exponent };
}

function multiplyDecimals(a: ScaledInteger, b: ScaledInteger): ScaledInteger {
  return { mantissa: a.mantissa * b.mantissa, exponent: a.exponent + b.exponent };
}

/** Returns `a / b`, truncated after at least 25 significant digits. */
function divideDecimals(a: ScaledInteger, b: ScaledInteger): ScaledInteger {
  return { mantissa: (a.mantissa * 10n ** 40n) / b.mantissa, exponent: a.exponent - b.exponent - 40 };
}

const UNITS_PER_ONE = 1e4;

/**
 * The running total of `sum()`, equal to a left fold with `addReals`. While every term has at most four decimal places,
 * it is kept as a scaled integer, which is several times faster.
 */
export class RealSum {
  /**
   * The running sum times 10^4, as an integer. It becomes NaN once a term has more than four decimal places or this
   * integer reaches `MANTISSA_LIMIT` in magnitude; from then on, `total` holds the sum.
   */
  private units = 0;
  private total = 0;

  add(term: number): void {
    const termUnits = roundToInteger(term * UNITS_PER_ONE);
    const units = this.units + termUnits;
    if (termUnits / UNITS_PER_ONE === term && Math.abs(units) < MANTISSA_LIMIT) this.units = units;
    else {
      this.total = addReals(this.getTotal(), term);
      this.units = NaN;
    }
  }

  getTotal(): number {
    return Number.isNaN(this.units) ? this.total : this.units / UNITS_PER_ONE;
  }
}
