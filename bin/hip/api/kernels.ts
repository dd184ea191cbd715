// Launches, and what a program can ask about a kernel.

import { versionOf } from '../../../isa/object/processors.ts';
import type { Kernel } from '../../../isa/program.ts';
import { LANES } from '../../../isa/targets.ts';
import { bytesOf } from '../../../sim/data/elements.ts';
import type { Dim3 } from '../../../sim/execute/contract.ts';
import { LARGEST_BLOCK } from '../../../sim/plan.ts';
import type { Device } from '../../../sim/timing/device.ts';
import { occupancy } from '../../../sim/timing/occupancy.ts';
import { HipError } from '../errors.ts';
import { WORD } from '../host.ts';
import type { KernelCall } from '../launcher.ts';
import { type DeviceFunction, parametersOf } from '../modules.ts';
import type { Runtime } from '../runtime.ts';
import {
  type Call,
  type Calls,
  call,
  checkOnly,
  dim3,
  int,
  type Parameter,
  pointer,
  stream,
  unsigned,
  word,
} from './call.ts';

/** The keys in the list that passes arguments as one buffer. */
const EXTRA = { buffer: 1, size: 2 } as const;
const LARGEST_ARGUMENT_BUFFER = 2 ** 16;

type FunctionParameter = Parameter<() => DeviceFunction | Promise<DeviceFunction>>;

/** A `__global__` function, by the address that the host has for it. */
const hostFunction: FunctionParameter = {
  ...word,
  read: ([address], { functions }) => {
    const find = functions.get(Number(address));
    if (!find) throw new HipError('InvalidDeviceFunction', 'the function is not a kernel');
    return find;
  },
};

const moduleFunction: FunctionParameter = {
  ...word,
  read: ([handle], { moduleFunctions }) => {
    const found = moduleFunctions.get(Number(handle));
    return () => found;
  },
};

/** Three `unsigned` parameters. */
const sizes = [unsigned, unsigned, unsigned] as const;

async function argumentsFromList(
  { host }: Runtime,
  kernel: Kernel,
  list: number,
): Promise<Uint8Array[]> {
  const parameters = parametersOf(kernel);
  if (!parameters && list !== 0) {
    throw new HipError(
      'InvalidValue',
      `${kernel.plainName} has no metadata, so its arguments must come as one buffer`,
    );
  }
  if (!parameters?.length) return [];
  const addresses = list === 0 ? [0] : await host.readWords(list, parameters.length);
  if (addresses.includes(0))
    throw new HipError('InvalidValue', `an argument of ${kernel.plainName} is missing`);
  const args = parameters.map(({ size }) => new Uint8Array(size));
  await host.readInto(args.map((bytes, at) => [addresses[at], bytes]));
  return args;
}

async function argumentsFromBuffer(
  { host }: Runtime,
  kernel: Kernel,
  extra: number,
): Promise<Uint8Array[]> {
  const [bufferKey, address, sizeKey, sizeAddress] = await host.readWords(extra, 4);
  if (bufferKey !== EXTRA.buffer || sizeKey !== EXTRA.size) {
    throw new HipError('InvalidValue', 'extra must give the buffer of arguments and then its size');
  }
  // Programs often point to an int here, where a size_t is meant.
  const given = (await host.read(sizeAddress, WORD / 2)).readUInt32LE();
  const buffer = await host.read(address, Math.min(given, LARGEST_ARGUMENT_BUFFER));
  return (
    parametersOf(kernel)?.map(({ offset, size }) =>
      Buffer.concat([buffer.subarray(offset)], size),
    ) ?? [buffer]
  );
}

interface Launching extends Pick<KernelCall, 'grid' | 'block' | 'lds'> {
  readonly list: number;
  readonly extra?: number;
  /** Events to record before and after; 0 for none. */
  readonly start?: number;
  readonly stop?: number;
}

async function launch(
  runtime: Runtime,
  target: DeviceFunction,
  launching: Launching,
): Promise<void> {
  const { grid, block, lds, list, extra, start, stop } = launching;
  const [before, after] = [start, stop].map((handle) =>
    handle ? runtime.events.get(handle) : undefined,
  );
  const args = extra
    ? await argumentsFromBuffer(runtime, target.kernel, extra)
    : await argumentsFromList(runtime, target.kernel, list);
  if (before) before.seconds = runtime.seconds;
  await runtime.launcher.run({ ...target, grid, block, lds, args });
  if (after) after.seconds = runtime.seconds;
}

/** Its grid counts threads. */
const extModuleLaunch = call(
  [moduleFunction, ...sizes, ...sizes, word, stream, word, word, word, word],
  async (runtime, find, x, y, z, width, height, depth, lds, _, list, extra, start, stop) => {
    const block: Dim3 = [width, height, depth];
    const grid: Dim3 = [x / width, y / height, z / depth];
    if (!block.includes(0) && !grid.every(Number.isInteger)) {
      throw new HipError('NotSupported', 'a grid that is not a whole number of blocks');
    }
    await launch(runtime, await find(), { grid, block, lds, list, extra, start, stop });
  },
);

function blocksPerCu(device: Device, kernel: Kernel, threads: number, lds: number): number {
  const { vgprs, sgprs, ldsBytes, maxBlockSize = LARGEST_BLOCK } = kernel;
  if (threads > maxBlockSize) return 0;
  const needs = {
    wavesPerGroup: Math.ceil(threads / LANES),
    vgprs,
    sgprs,
    ldsBytes: ldsBytes + lds,
  };
  return occupancy(device, needs).groupsPerCu;
}

const activeBlocks = (target: FunctionParameter): Call =>
  call([pointer, target, int, word], async ({ host, device }, out, find, threads, lds) => {
    if (threads <= 0) throw new HipError('InvalidValue', 'a block needs at least one thread');
    host.putInt(out, blocksPerCu(device, (await find()).kernel, threads, lds));
  });

/** The largest of the blocks that keep most threads on the device, and how many then fit. */
const bestBlock = (target: FunctionParameter): Call =>
  call(
    [pointer, pointer, target, word, int],
    async ({ host, device }, gridOut, blockOut, find, lds, limit) => {
      const { kernel } = await find();
      const largest = Math.min(
        limit > 0 ? limit : LARGEST_BLOCK,
        kernel.maxBlockSize ?? LARGEST_BLOCK,
      );
      let best = { threads: 0, blocks: 0 };
      for (let waves = Math.ceil(largest / LANES); waves > 0; waves--) {
        const threads = Math.min(largest, waves * LANES);
        const blocks = blocksPerCu(device, kernel, threads, lds);
        if (threads * blocks > best.threads * best.blocks) best = { threads, blocks };
      }
      host.putInt(gridOut, best.blocks * device.cus);
      host.putInt(blockOut, best.threads);
    },
  );

/** In the order of hipFunction_attribute. */
function attributesOf(device: Device, kernel: Kernel) {
  const [major, minor] = versionOf(device.target);
  return {
    threads: kernel.maxBlockSize ?? LARGEST_BLOCK,
    lds: kernel.ldsBytes,
    constants: 0,
    scratch: kernel.scratchBytes,
    registers: kernel.vgprs,
    ptxVersion: 0,
    binaryVersion: 10 * major + minor,
    cacheMode: 0,
    dynamicLds: 1024 * device.ldsKiB - kernel.ldsBytes,
    carveout: 0,
  };
}

const OCCUPANCY: Calls = {
  hipOccupancyMaxActiveBlocksPerMultiprocessor: activeBlocks(hostFunction),
  hipOccupancyMaxPotentialBlockSize: bestBlock(hostFunction),
  hipModuleOccupancyMaxActiveBlocksPerMultiprocessor: activeBlocks(moduleFunction),
  hipModuleOccupancyMaxPotentialBlockSize: bestBlock(moduleFunction),
};

const namesKernel = (target: FunctionParameter): Call => ({
  ...call([target], async (runtime, find) => runtime.stringFor((await find()).kernel.name)),
  survivesFaults: true,
});

export const KERNEL_CALLS: Calls = {
  hipLaunchKernel: call(
    [hostFunction, dim3, dim3, word, word, stream],
    async (runtime, find, grid, block, list, lds) =>
      launch(runtime, await find(), { grid, block, lds, list }),
  ),
  hipExtLaunchKernel: call(
    [hostFunction, dim3, dim3, word, word, stream, word, word],
    async (runtime, find, grid, block, list, lds, _, start, stop) =>
      launch(runtime, await find(), { grid, block, lds, list, start, stop }),
  ),
  hipModuleLaunchKernel: call(
    [moduleFunction, ...sizes, ...sizes, unsigned, stream, word, word],
    async (runtime, find, x, y, z, width, height, depth, lds, _, list, extra) =>
      launch(runtime, await find(), {
        grid: [x, y, z],
        block: [width, height, depth],
        lds,
        list,
        extra,
      }),
  ),
  hipExtModuleLaunchKernel: extModuleLaunch,
  hipHccModuleLaunchKernel: extModuleLaunch,
  // HIP 5 exports those two under their C++ names.
  _Z24hipExtModuleLaunchKernelP18ihipModuleSymbol_tjjjjjjmP12ihipStream_tPPvS4_P11ihipEvent_tS6_j:
    extModuleLaunch,
  _Z24hipHccModuleLaunchKernelP18ihipModuleSymbol_tjjjjjjmP12ihipStream_tPPvS4_P11ihipEvent_tS6_:
    extModuleLaunch,

  ...OCCUPANCY,
  ...Object.fromEntries(
    Object.entries(OCCUPANCY).map(([name, each]) => [`${name}WithFlags`, each]),
  ),
  hipFuncGetAttributes: call([pointer, hostFunction], async ({ host, device }, out, find) => {
    const all = attributesOf(device, (await find()).kernel);
    const ints = (...values: number[]): Uint8Array => bytesOf('i32', values);
    const wide = (...values: number[]): Uint8Array => bytesOf('u64', values.map(BigInt));
    const fields = [
      ints(all.binaryVersion, all.cacheMode),
      wide(all.constants, all.scratch),
      ints(all.dynamicLds, all.threads, all.registers, all.carveout, all.ptxVersion, 0),
      wide(all.lds),
    ];
    host.put(out, Buffer.concat(fields));
  }),
  hipFuncGetAttribute: call(
    [pointer, int, moduleFunction],
    async ({ host, device }, out, attribute, find) => {
      const value = Object.values(attributesOf(device, (await find()).kernel))[attribute];
      if (value === undefined)
        throw new HipError('InvalidValue', `there is no attribute ${attribute}`);
      host.putInt(out, value);
    },
  ),
  hipFuncSetAttribute: checkOnly(hostFunction),
  hipFuncSetCacheConfig: checkOnly(hostFunction),
  hipFuncSetSharedMemConfig: checkOnly(hostFunction),
  hipKernelNameRef: namesKernel(moduleFunction),
  hipKernelNameRefByPtr: namesKernel(hostFunction),
};
