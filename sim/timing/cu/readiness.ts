// When a wave can issue, and why not sooner. Every stalled cycle is named here.
import type { Step } from '../../execute/contract.ts';
import { STALL_REASONS, type StallReason } from '../../execute/sink.ts';
import { LINE_SHIFT, TURN } from '../device.ts';
import { type Facts, SHUT_PORT } from '../facts.ts';
import type { Machine } from '../machine.ts';
import type { InstructionCache } from '../memory/fetch.ts';
import type { ResidentGroup, ResidentWave } from './resident.ts';

const numberOf = (reason: StallReason): number => STALL_REASONS.indexOf(reason);
const START = numberOf('start');
const FETCH = numberOf('fetch');
const VMCNT = numberOf('vmcnt');
const LGKMCNT = numberOf('lgkmcnt');
const BARRIER = numberOf('barrier');
const ARBITRATION = numberOf('arbitration');
const BUSY = numberOf('busy');
const DEPENDENCY = numberOf('dependency');
const DRAIN = numberOf('drain');

export class Readiness {
  instructionCache: InstructionCache | undefined;

  constructor(private readonly machine: Machine) {}

  /**
   * Decides from which turn a wave can issue its next instruction, and charges each cycle until
   * then to a reason. Every delay is known by now, so this runs once for each instruction.
   * `previous` is absent for a new wave, and `jumped` says whether it moved control.
   */
  decide(wave: ResidentWave, previous: Facts | undefined, jumped: boolean): void {
    const { device, facts: table } = this.machine;
    const facts = table.of(wave.wave.next);
    wave.facts = facts;
    wave.port = facts.port;
    if (previous === undefined) this.hold(wave, wave.readyAt, START);
    if (jumped) this.hold(wave, wave.readyAt + device.takenBranchCycles - TURN, FETCH);
    if (this.instructionCache !== undefined) {
      this.hold(wave, this.fetchedAt(wave, this.instructionCache), FETCH);
    }
    if (!facts.waits) return;

    if (facts.awaitsVectorAlu) this.hold(wave, wave.scalarsAt, DEPENDENCY);
    else if (previous !== undefined && previous.conditionsWritten & facts.conditionsAwaited) {
      this.hold(wave, wave.readyAt + device.conditionDelayCycles, DEPENDENCY);
    }

    // A wait for both counters is all charged to the later: the other one cost nothing.
    const vmAt = wave.vm.fallsTo(facts.allowedVm);
    const lgkmAt = wave.lgkm.fallsTo(facts.allowedLgkm);
    if (vmAt > wave.readyAt || lgkmAt > wave.readyAt) {
      const onVm = vmAt >= lgkmAt;
      const cause = onVm ? wave.vm.awaited(facts.allowedVm) : wave.lgkm.awaited(facts.allowedLgkm);
      const reason = facts.action === 'end' ? DRAIN : onVm ? VMCNT : LGKMCNT;
      this.hold(wave, Math.max(vmAt, lgkmAt), reason, cause);
    }

    if (facts.action === 'barrier') {
      const { group } = wave;
      wave.port = SHUT_PORT;
      group.atBarrier[group.arrived++] = wave;
      this.noteArrival(group, Math.max(wave.readyAt, wave.lastIssuedAt + 1));
    }
  }

  /** A wave of the group reaches the barrier, or ends, at `cycle`. The last one opens it. */
  noteArrival(group: ResidentGroup, cycle: number): void {
    group.lastArrival = Math.max(group.lastArrival, cycle);
    if (group.arrived === 0 || group.arrived < group.live) return;
    this.machine.sink?.barrierRelease?.(group.workgroup, group.lastArrival);
    for (let index = 0; index < group.arrived; index++) {
      const wave = group.atBarrier[index];
      this.hold(wave, group.lastArrival, BARRIER);
      wave.port = wave.facts.port;
      wave.simd.nextAt = Math.min(wave.simd.nextAt, wave.readyAt);
    }
    group.arrived = 0;
  }

  /** A wave issues later than it was ready: it lost some turns, and its port was shut in the rest. */
  chargeContention(wave: ResidentWave, cycle: number): void {
    this.hold(wave, wave.readyAt + TURN * wave.passedOver, ARBITRATION);
    this.hold(wave, cycle, BUSY);
    wave.passedOver = 0;
  }

  private fetchedAt(wave: ResidentWave, cache: InstructionCache): number {
    const { address, size } = wave.facts.step.instruction;
    const line = (this.machine.dispatch.codeAddress + address + size - 1) >>> LINE_SHIFT;
    if (line === wave.line) return 0;
    wave.line = line;
    return cache.enter(line, Math.max(wave.lastIssuedAt, wave.startedAt));
  }

  /** Stalls a wave until its SIMD's first turn at or after `until`. */
  private hold(wave: ResidentWave, until: number, reason: number, cause?: Step): void {
    const from = wave.readyAt;
    const turn = wave.simd.turnFrom(until);
    if (turn <= from) return;
    const { sink, stalls } = this.machine;
    wave.readyAt = turn;
    stalls[reason] += turn - from;
    sink?.stall?.(wave.wave, wave.facts.step, STALL_REASONS[reason], from, turn - from, cause);
  }
}
