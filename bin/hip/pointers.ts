// The pointers among a launch's arguments.
import type { Diagnostic } from '../../isa/errors.ts';
import { viewOf } from '../../isa/object/bytes.ts';
import { bytesOf } from '../../sim/data/elements.ts';
import { hex } from './errors.ts';
import type { KernelCall } from './launcher.ts';
import { isDeviceAddress, type ProgramMemory } from './memory.ts';
import { parametersOf } from './modules.ts';

/** Each argument's address, or 0 if it is no pointer. */
function addressesOf({ kernel, args }: KernelCall): number[] {
  const parameters = parametersOf(kernel);
  return args.map((bytes, at) =>
    parameters?.[at].kind === 'global_buffer' ? Number(viewOf(bytes).getBigUint64(0, true)) : 0,
  );
}

/** Programs pass registered memory by its host address, as they can wherever the two are the same. */
export function withDevicePointers(call: KernelCall, memory: ProgramMemory): Uint8Array[] {
  return addressesOf(call).map((address, at) => {
    const block = memory.registeredAt(address);
    if (!block) return call.args[at];
    return bytesOf('u64', [BigInt(block.address + address - block.hostAddress)]);
  });
}

/** The arguments that could explain a fault, since they point to nothing that the device has. */
export function strayPointers(call: KernelCall, memory: ProgramMemory): Diagnostic[] {
  return addressesOf(call).flatMap((address, at) => {
    if (address === 0 || memory.isAllocated(address)) return [];
    const argument = `argument ${at + 1} (${hex(address)})`;
    if (isDeviceAddress(address))
      return { message: `${argument} has been freed, or is outside its allocation` };
    return {
      message: `${argument} is not device memory`,
      hint: 'kernels reach only what hipMalloc, hipHostMalloc, hipMallocManaged or hipHostRegister gave',
    };
  });
}
