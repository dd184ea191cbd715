// What every kernel is built from: its parameters, its record, and loops over the lanes.
import { MASK_TABLE } from '../layout.ts';
import {
  type Code,
  doWhile,
  I32,
  I64,
  i32,
  i64,
  KERNEL_PARAMETERS,
  Local,
  Locals,
  moduleOf,
  v128,
} from './wasm.ts';

/** The bytes of one VGPR. */
export const REGISTER_BYTES = 256;

export class Frame {
  readonly locals = new Locals(KERNEL_PARAMETERS.length);
  readonly record = new Local(0).value;
  readonly wave = new Local(1).value;
  readonly exec = new Local(2).value;
  /** Runs once, before the rest. */
  readonly prelude: Code[] = [];
  private readonly offset = this.locals.add(I32);

  /** The byte offset within a register of the lanes at hand. */
  get lanes(): Code {
    return this.offset.value;
  }

  get allLive(): Code {
    return i64.eq(this.exec, i64.const(-1));
  }

  /** A variable worked out in the prelude. */
  once(type: number, value: Code): Code {
    const local = this.locals.add(type);
    this.prelude.push(local.set(value));
    return local.value;
  }

  /** Operand `index` of the record. */
  operand(index: number): Code {
    return i32.load(this.record, 4 + 4 * index);
  }

  /** The address of the register whose word offset in the wave is operand `index`. */
  register(index: number): Code {
    return this.once(I32, i32.add(this.wave, i32.shl(this.operand(index), i32.const(2))));
  }

  /** Where the lanes at hand lie in a register. */
  inLanes(register: Code): Code {
    return i32.add(register, this.lanes);
  }

  /** The number of the first lane at hand. */
  get firstLane(): Code {
    return i64.extend(i32.shrU(this.lanes, i32.const(2)));
  }

  /** Four lanes' bits of a 64-bit mask, as a vector. */
  expand(mask: Code): Code {
    const nibble = i32.and(i32.wrap(i64.shrU(mask, this.firstLane)), i32.const(15));
    return v128.load(i32.shl(nibble, i32.const(4)), MASK_TABLE);
  }

  /** Adds four lanes' truth values to a 64-bit mask. */
  collect(mask: Local, truths: Code): Code {
    return mask.set(i64.or(mask.value, i64.shl(i64.extend(v128.bitmask(truths)), this.firstLane)));
  }

  /** Runs `body` for each four lanes. */
  eachQuad(body: Code): Code {
    const next = this.offset.set(i32.add(this.lanes, i32.const(16)));
    return [
      this.offset.set(i32.const(0)),
      doWhile([body, next], i32.ne(this.lanes, i32.const(REGISTER_BYTES))),
    ];
  }

  /** Runs `body` for each live lane, lowest first. There must be one. */
  eachLiveLane(body: Code): Code {
    const rest = this.locals.add(I64);
    const first = this.offset.set(i32.shl(i32.wrap(i64.ctz(rest.value)), i32.const(2)));
    const next = rest.set(i64.and(rest.value, i64.sub(rest.value, i64.const(1))));
    return [rest.set(this.exec), doWhile([first, body, next], i64.ne(rest.value, i64.const(0)))];
  }

  module(body: Code): WebAssembly.Module {
    return moduleOf(KERNEL_PARAMETERS, this.locals, [this.prelude, body]);
  }
}
