// Copies and fills of boxes of bytes, and the simulated time that they take.
import type { Dim3 } from '../../sim/execute/contract.ts';
import type { Device } from '../../sim/timing/device.ts';
import { HipError } from './errors.ts';
import { TOTAL_BYTES } from './memory.ts';
import type { Runtime } from './runtime.ts';

/** PCIe 3.0: 16 lanes of 8 GT/s, with 128 bits in each 130. */
const HOST_LINK_GBPS = (16 * 8 * (128 / 130)) / 8;

/** Rows lie `pitch` bytes apart, and slices `rows` rows apart. */
export interface Layout {
  readonly address: number;
  readonly pitch: number;
  readonly rows: number;
}

/** A view of device memory, or an address in the host. */
type Place = Uint8Array | number;

export function linear(address: number, size: number): Layout {
  return { address, pitch: size, rows: 1 };
}

function rowsOf(
  { memory }: Runtime,
  { address, pitch, rows }: Layout,
  [width, height, depth]: Dim3,
): Place[] {
  if (width > pitch)
    throw new HipError('InvalidPitchValue', `rows of ${width} bytes don't fit a pitch of ${pitch}`);
  if (depth > 1 && height > rows)
    throw new HipError('InvalidValue', `${height} rows don't fit slices of ${rows}`);
  if (width * height * depth > TOTAL_BYTES)
    throw new HipError('InvalidValue', 'the size is more than all of the device memory');
  const offsetOf = (row: number): number =>
    pitch * ((row % height) + rows * Math.floor(row / height));
  const whole = memory.locate(address, offsetOf(height * depth - 1) + width);
  return Array.from({ length: height * depth }, (_, row) => {
    const offset = offsetOf(row);
    return typeof whole === 'number' ? whole + offset : whole.subarray(offset, offset + width);
  });
}

const volumeOf = ([width, height, depth]: Dim3): number => width * height * depth;

/** Of one byte. `from` is absent for a fill. */
function nanoseconds(device: Device, to: Place, from?: Place): number {
  const { dramGBps, dramReadEfficiency, dramWriteEfficiency } = device;
  if (typeof to === 'number' || typeof from === 'number') return 1 / HOST_LINK_GBPS;
  return ((from ? 1 / dramReadEfficiency : 0) + 1 / dramWriteEfficiency) / dramGBps;
}

function charge(runtime: Runtime, box: Dim3, to: Place, from?: Place): void {
  const { device, setup } = runtime;
  if (setup.functional) return;
  const seconds =
    device.launchMicroseconds / 1e6 + (volumeOf(box) * nanoseconds(device, to, from)) / 1e9;
  runtime.seconds += seconds;
  runtime.transferSeconds += seconds;
}

/** The pointers say which side each is on, whatever direction the program named. */
export async function copy(runtime: Runtime, to: Layout, from: Layout, box: Dim3): Promise<void> {
  if (volumeOf(box) === 0) return;
  const { host, memory } = runtime;
  const [targets, sources] = [rowsOf(runtime, to, box), rowsOf(runtime, from, box)];
  const rows = sources.map((source, row) => {
    if (typeof source !== 'number') return source;
    return typeof targets[row] === 'number' ? new Uint8Array(box[0]) : targets[row];
  });
  const fromHost = typeof sources[0] === 'number';
  if (fromHost) await host.readInto(rows.map((bytes, row) => [sources[row] as number, bytes]));
  for (const [row, target] of targets.entries()) {
    if (typeof target === 'number') await host.write(target, rows[row]);
    else if (fromHost) memory.reveal(target);
    else target.set(rows[row]);
  }
  charge(runtime, box, targets[0], sources[0]);
}

export async function fill(
  runtime: Runtime,
  to: Layout,
  pattern: Uint8Array,
  box: Dim3,
): Promise<void> {
  if (volumeOf(box) === 0) return;
  const targets = rowsOf(runtime, to, box);
  if (typeof targets[0] === 'number' && !runtime.memory.blockAt(to.address)) {
    throw new HipError('InvalidValue', 'the pointer is to host memory that HIP does not know');
  }
  for (const target of targets) {
    if (typeof target === 'number') await runtime.host.write(target, Buffer.alloc(box[0], pattern));
    else Buffer.from(target.buffer, target.byteOffset, target.length).fill(pattern);
  }
  charge(runtime, box, targets[0]);
}
