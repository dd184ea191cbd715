import { ALLOCATION_CALLS } from './allocation.ts';
import type { Call } from './call.ts';
import { CODE_CALLS } from './code.ts';
import { COPY_CALLS } from './copies.ts';
import { DEVICE_CALLS } from './device.ts';
import { KERNEL_CALLS } from './kernels.ts';
import { STREAM_CALLS } from './streams.ts';

/** Every supported call, by its symbol. */
export const CALLS: ReadonlyMap<string, Call> = new Map(
  [DEVICE_CALLS, ALLOCATION_CALLS, COPY_CALLS, STREAM_CALLS, CODE_CALLS, KERNEL_CALLS].flatMap(
    (calls) => Object.entries(calls),
  ),
);

/** `-fgpu-default-stream=per-thread` adds a suffix, which changes nothing where streams run in turn. */
export function findCall(symbol: string): Call | undefined {
  return CALLS.get(symbol.replace(/_spt$/, ''));
}

/** Those whose result is a pointer or a structure, and so cannot be an error code. */
export function returnsValue(symbol: string): boolean {
  return /^(__gnu_|amd_dbgapi|hip(ApiName|KernelNameRef|CreateChannelDesc|rtcGetErrorString))/.test(
    symbol,
  );
}
