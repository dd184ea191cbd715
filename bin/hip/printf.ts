// C's printf, for the arguments that a kernel sends. Text is kept as bytes, one to a character.

export interface PrintfArguments {
  word(): bigint | undefined;
  string(): string | undefined;
}

interface Conversion {
  readonly flags: string;
  readonly precision: number | undefined;
  readonly length: string;
  readonly letter: string;
}

/** Zeros for padding go between the two parts, if they are allowed. */
type Converted = readonly [prefix: string, digits: string, allowsZeros: boolean];

const CONVERSION = /%([-+ #0]*)(\*|\d*)(?:\.(\*|\d*))?(hh|ll|[hljztL]|)([diouxXfFeEgGaAcspn%])/g;
const WIDEST_FIELD = 2 ** 16;
const BITS: Readonly<Record<string, number>> = { '': 32, hh: 8, h: 16 };
const RADIXES: Readonly<Record<string, number>> = { o: 8, x: 16 };
const FRACTION_BITS = 52;
const FRACTION_DIGITS = FRACTION_BITS / 4;

function signOf(negative: boolean, flags: string): string {
  if (negative) return '-';
  return ['+', ' '].find((flag) => flags.includes(flag)) ?? '';
}

function integer(word: bigint, { flags, precision, length, letter }: Conversion): Converted {
  const signed = letter === 'd' || letter === 'i';
  const value = (signed ? BigInt.asIntN : BigInt.asUintN)(BITS[length] ?? 64, word);
  const text = (value < 0n ? -value : value).toString(RADIXES[letter]);
  let digits = (value === 0n ? '' : text).padStart(precision ?? 1, '0');
  if (flags.includes('#') && letter === 'o' && !digits.startsWith('0')) digits = `0${digits}`;
  const base = flags.includes('#') && letter === 'x' && value !== 0n ? '0x' : '';
  return [signed ? signOf(value < 0n, flags) : base, digits, precision === undefined];
}

/** `significand * 2^exponent`. */
interface Magnitude {
  readonly significand: bigint;
  readonly exponent: number;
}

/** The magnitude times `10^places`, rounded to the nearest whole number and ties to even. */
function scaled({ significand, exponent }: Magnitude, places: number): bigint {
  const power = (twos: number, tens: number): bigint =>
    2n ** BigInt(Math.max(twos, 0)) * 10n ** BigInt(Math.max(tens, 0));
  const numerator = significand * power(exponent, places);
  const denominator = power(-exponent, -places);
  const quotient = numerator / denominator;
  const excess = 2n * (numerator % denominator) - denominator;
  return quotient + (excess > 0n || (excess === 0n && quotient % 2n === 1n) ? 1n : 0n);
}

function withPoint(digits: string, places: number, keepsPoint: boolean): string {
  const padded = digits.padStart(places + 1, '0');
  const whole = padded.length - places;
  return padded.slice(0, whole) + (places > 0 || keepsPoint ? '.' : '') + padded.slice(whole);
}

/** The power of ten of its first digit, once it is rounded to `places` more. */
function decade(magnitude: Magnitude, places: number): number {
  const { significand, exponent } = magnitude;
  if (significand === 0n) return 0;
  let power = Math.floor(Math.log10(Number(significand)) + exponent * Math.log10(2)) - 1;
  while (scaled(magnitude, places - power).toString().length > places + 1) power++;
  return power;
}

function decimal(magnitude: Magnitude, { flags, precision = 6, letter }: Conversion): string {
  const keepsPoint = flags.includes('#');
  const digits = (places: number, power: number): string => {
    const text = withPoint(scaled(magnitude, places - power).toString(), places, keepsPoint);
    return letter === 'g' && !keepsPoint && places > 0 ? text.replace(/\.?0*$/, '') : text;
  };
  if (letter === 'f') return digits(precision, 0);
  const places = letter === 'g' ? Math.max(precision - 1, 0) : precision;
  const power = decade(magnitude, places);
  if (letter === 'g' && power >= -4 && power <= places) return digits(places - power, 0);
  return `${digits(places, power)}e${signOf(power < 0, '+')}${String(Math.abs(power)).padStart(2, '0')}`;
}

function hexadecimal(
  { significand, exponent }: Magnitude,
  { flags, precision }: Conversion,
): string {
  const needed = (significand % 2n ** BigInt(FRACTION_BITS))
    .toString(16)
    .padStart(FRACTION_DIGITS, '0');
  const places = precision ?? needed.replace(/0+$/, '').length;
  const digits = scaled({ significand, exponent: 4 * places - FRACTION_BITS }, 0).toString(16);
  const power = significand === 0n ? 0 : exponent + FRACTION_BITS;
  return `${withPoint(digits, places, flags.includes('#'))}p${signOf(power < 0, '+')}${Math.abs(power)}`;
}

function float(word: bigint, conversion: Conversion): Converted {
  const sign = signOf(word >> 63n === 1n, conversion.flags);
  const biased = Number(word >> BigInt(FRACTION_BITS)) & 0x7ff;
  const fraction = BigInt.asUintN(FRACTION_BITS, word);
  if (biased === 0x7ff) return [sign, fraction === 0n ? 'inf' : 'nan', false];
  const magnitude = {
    significand: biased === 0 ? fraction : fraction | (1n << BigInt(FRACTION_BITS)),
    exponent: Math.max(biased, 1) - 1023 - FRACTION_BITS,
  };
  if (conversion.letter === 'a') return [`${sign}0x`, hexadecimal(magnitude, conversion), true];
  return [sign, decimal(magnitude, conversion), true];
}

function convert(conversion: Conversion, args: PrintfArguments): Converted | undefined {
  const { letter, precision } = conversion;
  if (letter === 's') {
    const text = args.string();
    return text === undefined ? undefined : ['', text.slice(0, precision), false];
  }
  const word = args.word();
  if (word === undefined) return undefined;
  if (letter === 'n') return ['', '', false];
  if (letter === 'c') return ['', String.fromCharCode(Number(word & 0xffn)), false];
  if (letter === 'p') return word === 0n ? ['', '(nil)', false] : ['0x', word.toString(16), true];
  return 'fega'.includes(letter) ? float(word, conversion) : integer(word, conversion);
}

function pad([prefix, digits, allowsZeros]: Converted, flags: string, width: number): string {
  const room = Math.min(Math.abs(width), WIDEST_FIELD);
  if (width < 0 || flags.includes('-')) return (prefix + digits).padEnd(room);
  if (allowsZeros && flags.includes('0'))
    return prefix + digits.padStart(room - prefix.length, '0');
  return (prefix + digits).padStart(room);
}

/** A conversion that has no argument is left as it is written. */
export function formatPrintf(format: string, args: PrintfArguments): string {
  const amount = (text: string): number =>
    text === '*' ? Number(BigInt.asIntN(32, args.word() ?? 0n)) : Number(text);
  return format.replace(CONVERSION, (whole, flags, widthText, precisionText, length, typed) => {
    if (typed === '%') return '%';
    const width = amount(widthText);
    const asked = precisionText === undefined ? -1 : amount(precisionText);
    const precision = asked < 0 ? undefined : Math.min(asked, WIDEST_FIELD);
    const letter = typed.toLowerCase();
    const converted = convert({ flags, precision, length, letter }, args);
    if (!converted) return whole;
    const text = pad(converted, flags, width);
    return letter === typed ? text : text.toUpperCase();
  });
}
