// Figures as people read them. Nothing here uses Intl, which is slow to start.
import { whole } from '../isa/counts.ts';

export { counted, whole } from '../isa/counts.ts';

/** Three significant digits, or all the whole ones. */
export function rounded(value: number): string {
  if (value >= 99.95 || value === 0) return whole(value);
  return value < 0.001 ? value.toExponential(1) : value.toPrecision(3);
}

function scaled(value: number, base: number, units: readonly string[]): string {
  let [size, unit] = [value, 0];
  for (; size >= base - 0.5 && unit < units.length - 1; unit++) size /= base;
  return `${Number.isInteger(size) && base !== 1000 ? size : rounded(size)}${units[unit]}`;
}

/** At most five characters: `65536`, `131k`, `2.10M`. */
export function compact(value: number): string {
  return value < 1e5 ? String(Math.round(value)) : scaled(value, 1000, ['', 'k', 'M', 'G', 'T']);
}

export function bytes(count: number): string {
  return scaled(count, 1024, [' B', ' KiB', ' MiB', ' GiB', ' TiB']);
}

export function time(seconds: number): string {
  return scaled(seconds * 1e9, 1000, [' ns', ' µs', ' ms', ' s']);
}

export function flops(gflops: number): string {
  return scaled(gflops * 1000, 1000, [' MFLOP/s', ' GFLOP/s', ' TFLOP/s']);
}

/** Never rounds a part to all or nothing. */
export function percent(share: number): string {
  if (share > 0 && share < 0.005) return '<1%';
  return `${share < 1 ? Math.min(99, Math.round(100 * share)) : Math.round(100 * share)}%`;
}
