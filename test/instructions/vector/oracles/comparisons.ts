import { FORMATS, isNegative, isSignalling, isSubnormal } from '../exact.ts';
import { family } from './oracle.ts';

// A condition's place in its list is the set of outcomes that satisfy it.
const [LESS, EQUAL, GREATER, UNORDERED] = [1, 2, 4, 8];
const CONDITIONS = {
  'f16 f32 f64': 'f lt eq le gt lg ge o u nge nlg ngt nle neq nlt tru',
  'i16 u16 i32 u32 i64 u64': 'f lt eq le gt ne ge t',
};

function outcome(a, b) {
  if (a === b) return EQUAL;
  return a < b ? LESS : a > b ? GREATER : UNORDERED;
}

/** The two NaNs, then from minus infinity up to plus infinity. */
function classOf(type, value, bits) {
  if (Number.isNaN(value)) return isSignalling(type, bits) ? 0n : 1n;
  const finite = value === 0 ? 0n : isSubnormal(type, bits) ? 1n : 2n;
  const distance = bits % FORMATS[type].sign === FORMATS[type].infinity ? 3n : finite;
  return isNegative(value) ? 5n - distance : 6n + distance;
}

function isOfClass(a, classes, { types, bits }) {
  return (classes >> classOf(types[0], a, bits[0])) & 1n;
}

export const COMPARISON_ORACLES = ['cmp', 'cmpx'].flatMap((prefix) => {
  const writesExec = prefix === 'cmpx';
  return [
    ...Object.entries(CONDITIONS).flatMap(([types, names]) =>
      names.split(' ').flatMap((name, outcomes) => {
        const holds = (a, b) => (outcomes & outcome(a, b) ? 1n : 0n);
        return family(`${prefix}_${name}_T`, types, 'mask T T', holds, { writesExec });
      }),
    ),
    ...family(`${prefix}_class_T`, 'f16 f32 f64', 'mask T u32', isOfClass, {
      writesExec,
      denormals: 'keep',
    }),
  ];
});
