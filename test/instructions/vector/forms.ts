// The ways to write an instruction: its encodings, kinds of operand and modifiers. Each is tried
// whether or not it makes sense, because each must work or be refused.
import { encode } from './exact.ts';
import { dwordsOf, SELECTS } from './model.ts';
import { isFloat, widthOf } from './oracles/oracle.ts';

/** Where machine.ts puts a wave's `mask` and `scalar`. */
export const MASK = 20;
export const SCALAR = 22;
const SOURCES = [4, 6, 8];
const DESTINATION = 12;
const OMODS = { 1: 'mul:2', 2: 'mul:4', '-1': 'div:2' };

const registers = (file, first, type) =>
  dwordsOf(type) === 1 ? `${file}${first}` : `${file}[${first}:${first + dwordsOf(type) - 1}]`;

function sourceText(source, type, isPacked) {
  let text =
    source.text ?? (source.sgpr ? registers('s', SCALAR, type) : registers('v', source.vgpr, type));
  if (source.sext) text = `sext(${text})`;
  if (source.abs) text = `|${text}|`;
  return source.neg && !isPacked ? `-${text}` : text;
}

export function assemblyOf(oracle, form) {
  const isPacked = oracle.packed || oracle.dot;
  const list = (label, key, ...more) => {
    if (form.sources.every((source) => source[key] === undefined)) return undefined;
    return `${label}:[${[...form.sources.map((source) => source[key]), ...more].map((bit) => (bit ? 1 : 0))}]`;
  };
  const operands = [
    oracle.result === 'mask' ? form.mask : registers('v', form.dst, oracle.result),
    oracle.carry && form.mask,
    ...form.sources.map((source, i) => sourceText(source, oracle.sources[i], isPacked)),
    oracle.readsMask === 'named' && form.mask,
  ];
  const { dpp } = form;
  const modifiers = [
    list('op_sel', 'opSel', ...(form.dstHigh === undefined ? [] : [form.dstHigh])),
    list('op_sel_hi', 'opSelHi'),
    isPacked && list('neg_lo', 'neg'),
    list('neg_hi', 'negHi'),
    form.clamp && 'clamp',
    OMODS[form.omod],
    form.dstSelect && `dst_sel:${form.dstSelect} dst_unused:UNUSED_${form.dstUnused}`,
    ...form.sources.map(({ select }, i) => select && `src${i}_sel:${select}`),
    dpp?.control.map((part) => (Array.isArray(part) ? `[${part}]` : part)).join(':'),
    dpp &&
      `row_mask:${dpp.rowMask} bank_mask:${dpp.bankMask}${dpp.boundControl ? ' bound_ctrl:1' : ''}`,
  ];
  const words = [oracle.name + form.suffix, operands.filter(Boolean).join(', '), ...modifiers];
  return words.filter(Boolean).join(' ');
}

/** An inline float fills the low half of a packed operand, and an integer is sign-extended. */
function inlineConstant(random, type) {
  if (isFloat(type) && random.below(4)) {
    const value = random.pick([0.5, -0.5, 1, -1, 2, -2, 4, -4]);
    return { text: value.toFixed(1), bits: encode(type, value) };
  }
  const value = random.below(81) - 16;
  return { text: `${value}`, bits: BigInt.asUintN(32 * dwordsOf(type), BigInt(value)) };
}

/** A literal is the high word of an f64. */
function literal(random, type) {
  const width = Math.min(widthOf(type), 32);
  const bits = (1n << BigInt(width - 2)) | random.bits(width - 4) | 1n;
  return { text: `0x${bits.toString(16)}`, bits: type === 'f64' ? bits << 32n : bits };
}

function randomDpp(random) {
  const control = random.pick([
    ['quad_perm', [0, 1, 2, 3].map(() => random.below(4))],
    ...['row_shl', 'row_shr', 'row_ror'].map((name) => [name, 1 + random.below(15)]),
    ...['wave_shl', 'wave_rol', 'wave_shr', 'wave_ror'].map((name) => [name, 1]),
    ['row_mirror'],
    ['row_half_mirror'],
    ['row_bcast', 15],
    ['row_bcast', 31],
  ]);
  const mask = () => (random.flip() ? 15 : 1 + random.below(15));
  return { control, rowMask: mask(), bankMask: mask(), boundControl: random.flip() };
}

function hasHalves({ sources, mixed, dot }, index) {
  return widthOf(sources[index]) === 16 || mixed || (dot === 2 && index < 2);
}

/** Whether a form has a modifier to which the manual gives no meaning there. LLVM takes many. */
export function mayBeRefused(oracle, { omod, clamp, dstHigh, sources }) {
  const { name, result, halves } = oracle;
  const saturates = isFloat(result) || /_(add|sub|mul_[iu]|mad|m?q?sad|dot)/.test(name);
  const isInteger = (i) => /^[iu]/.test(oracle.sources[i]) && name !== 'v_dot2_f32_f16';
  return (
    (omod && !isFloat(result)) ||
    (clamp && !saturates) ||
    (dstHigh && (halves || widthOf(result) !== 16)) ||
    sources.some(({ neg, negHi }, i) => (neg || negHi) && isInteger(i)) ||
    sources.some(
      ({ opSel, opSelHi, negHi }, i) =>
        (opSel || opSelHi === false || negHi) && !hasHalves(oracle, i),
    )
  );
}

/** The first form is the plain one. `format` is the instruction's shortest encoding. */
export function formsOf(oracle, format, random) {
  const isShort = !format.startsWith('VOP3');
  const isPacked = oracle.packed || oracle.dot;
  const { flip, pick } = random;
  const form = (fields = {}, change = () => ({})) => ({
    suffix: '',
    dst: DESTINATION,
    mask: 'vcc',
    ...fields,
    sources: oracle.sources.map((type, i) =>
      i === oracle.literal ? literal(random, type) : { vgpr: SOURCES[i], ...change(type, i) },
    ),
  });
  const long = (fields, change) =>
    form({ suffix: isShort ? '_e64' : '', mask: `s[${MASK}:${MASK + 1}]`, ...fields }, change);
  const only =
    (make, index = random.below(oracle.sources.length)) =>
    (type, i) =>
      i === index ? { vgpr: undefined, ...make(type) } : {};
  const takesSigns = (type) => isFloat(type) || type === 'b32';
  const signs = (type) => (takesSigns(type) ? { neg: flip(), abs: flip() } : {});
  const halves = (_type, i) =>
    hasHalves(oracle, i) || !random.below(4)
      ? { opSel: flip(), opSelHi: flip() }
      : { opSel: false, opSelHi: true };
  const selects = (type) => ({
    select: pick(widthOf(type) === 16 && flip() ? ['WORD_0', 'WORD_1'] : Object.keys(SELECTS)),
    ...(isFloat(type) ? signs(type) : { sext: flip() }),
  });
  const placed = (choices) =>
    oracle.result === 'mask'
      ? {}
      : { dstSelect: pick(choices), dstUnused: pick(['PAD', 'SEXT', 'PRESERVE']) };
  const omod = () => pick([1, 2, -1]);

  const forms = [
    form(),
    long({ dst: SOURCES[random.below(oracle.sources.length)] }),
    long(
      {},
      only(() => ({ sgpr: true })),
    ),
    long(
      {},
      only((type) => inlineConstant(random, type)),
    ),
    long({ clamp: true }),
    long({ omod: omod(), clamp: flip() }),
  ];
  if (isShort) {
    forms.push(
      form(
        {},
        only((type) => literal(random, type), 0),
      ),
      form({ suffix: '_sdwa', ...placed(Object.keys(SELECTS)) }, selects),
      form(
        { suffix: '_sdwa', ...placed(['DWORD']), clamp: flip(), omod: flip() ? omod() : 0 },
        selects,
      ),
      form(
        { suffix: '_dpp', dpp: randomDpp(random), dst: pick([SOURCES[0], DESTINATION]) },
        (type) => (isFloat(type) ? signs(type) : {}),
      ),
    );
  }
  if (isPacked)
    forms.push(
      long({}, halves),
      long({}, (type, i) => ({ ...halves(type, i), neg: flip(), negHi: flip() })),
    );
  else if (oracle.mixed)
    forms.push(
      long({}, halves),
      long({ clamp: flip() }, (type, i) => ({ ...halves(type, i), ...signs(type) })),
    );
  else {
    forms.push(
      long({}, () => ({ neg: true })),
      long({}, (type) => (takesSigns(type) ? { abs: true, neg: flip() } : {})),
    );
    if (!isShort)
      forms.push(
        ...[false, true].map((dstHigh) =>
          long({ dstHigh }, (type, i) => ({ opSel: halves(type, i).opSel, ...signs(type) })),
        ),
      );
  }
  return forms;
}
