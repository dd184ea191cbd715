// One output against the same of a more precise kernel.
import { halfToNumber } from '../../isa/lanes/floats.ts';
import { isFloat, typedArray } from '../../sim/data/elements.ts';
import type { Output } from './trial.ts';
import type { OutputError } from './types.ts';

const LEAST_NORMAL: Readonly<Record<string, number>> = {
  f16: 2 ** -14,
  f32: 2 ** -126,
  f64: 2 ** -1022,
};

let halves: Float32Array | undefined;

function readerFor({ type, bytes }: Output): (index: number) => number | bigint {
  const array = typedArray(type, bytes);
  if (type !== 'f16') return (index) => array[index];
  halves ??= new Float32Array(2 ** 16).map((_, bits) => halfToNumber(bits));
  const table = halves;
  return (index) => table[array[index] as number];
}

/** A matrix may have had its rows padded by one, for half2's sake. */
function rowLengths(output: Output, reference: Output): [number, number] | undefined {
  if (output.count === reference.count) return [output.count, reference.count];
  const [[rows, own] = [], [sameRows, other] = []] = [output.shape, reference.shape];
  const padded = rows === sameRows && Math.abs(own - other) === 1 && rows * own === output.count;
  return padded ? [own, other] : undefined;
}

/** Undefined if the two cannot hold the same numbers. `narrowest` is the least precise type in use. */
export function errorOf(
  output: Output,
  reference: Output,
  narrowest: string,
): OutputError | undefined {
  const lengths = rowLengths(output, reference);
  if (!lengths || isFloat(output.type) !== isFloat(reference.type)) return undefined;
  const [read, readReference] = [readerFor(output), readerFor(reference)];
  const columns = Math.min(...lengths);
  const count = columns && (output.count / lengths[0]) * columns;
  const tiny = isFloat(output.type)
    ? Math.max(LEAST_NORMAL[output.type], LEAST_NORMAL[narrowest])
    : 0;
  const found = {
    different: 0,
    largestError: 0,
    largestAt: 0,
    overflows: 0,
    underflows: 0,
    nans: 0,
  };
  let [finite, squares, referenceSquares] = [0, 0, 0];
  for (let element = 0; element < count; element++) {
    const row = Math.floor(element / columns);
    const index = element + row * (lengths[0] - columns);
    const [own, other] = [read(index), readReference(element + row * (lengths[1] - columns))];
    const [got, want] = [Number(own), Number(other)];
    if (!Number.isFinite(got) || !Number.isFinite(want)) {
      if (!Object.is(got, want)) found.different++;
      if (Number.isNaN(got) && !Number.isNaN(want)) found.nans++;
      else if (Number.isFinite(want)) found.overflows++;
      continue;
    }
    finite++;
    referenceSquares += want * want;
    const wide = typeof own === 'bigint' && typeof other === 'bigint';
    const error = Math.abs(wide ? Number(own - other) : got - want);
    if (error === 0) continue;
    found.different++;
    squares += error * error;
    if (want !== 0 && Math.abs(want) < tiny && Math.abs(got) < tiny) found.underflows++;
    if (error > found.largestError) [found.largestError, found.largestAt] = [error, index];
  }
  return {
    buffer: output.name,
    count,
    ...found,
    rmsError: finite && Math.sqrt(squares / finite),
    relativeRmsError: referenceSquares > 0 ? Math.sqrt(squares / referenceSquares) : undefined,
  };
}
