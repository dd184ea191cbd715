// One instruction's issue: run it, hold its wave and port, and hand it to its memory unit.
import type { Effects } from '../../execute/contract.ts';
import { type Facts, LDS_PORT, MEMORY_PORT, OPEN_PORT } from '../facts.ts';
import type { Cluster, Machine } from '../machine.ts';
import { Lds } from '../memory/lds.ts';
import { ScalarMemory } from '../memory/scalar.ts';
import type { MemoryUnit } from '../memory/unit.ts';
import { VectorMemory } from '../memory/vector.ts';
import { Readiness } from './readiness.ts';
import type { ResidentWave } from './resident.ts';
import type { Port, Simd } from './simd.ts';

/** A compute unit's execution units. */
export class Issuer {
  readonly readiness: Readiness;
  readonly lds: Lds;
  readonly vector: VectorMemory;
  readonly scalar: ScalarMemory;

  constructor(
    private readonly machine: Machine,
    private readonly cluster: Cluster,
  ) {
    this.readiness = new Readiness(machine);
    this.lds = new Lds(machine);
    this.vector = new VectorMemory(machine);
    this.scalar = new ScalarMemory(machine, cluster.scalarCache);
  }

  startLaunch(): void {
    this.cluster.startLaunch();
    this.readiness.instructionCache = this.cluster.instructionCache;
    this.lds.startLaunch();
    this.vector.startLaunch();
    this.scalar.startLaunch();
  }

  /** Gives false if that was the wave's last instruction. */
  issue(wave: ResidentWave, port: Port, cycle: number): boolean {
    const { machine, readiness } = this;
    const { sink } = machine;
    const { facts } = wave;
    if (cycle > wave.readyAt) readiness.chargeContention(wave, cycle);
    sink?.beforeIssue?.(wave.wave);
    const effects = machine.dispatch.step(wave.wave, cycle);
    wave.lastIssuedAt = cycle;
    wave.readyAt = cycle + facts.cycles;
    port.taken++;
    port.busy += facts.cycles;
    if (facts.port !== OPEN_PORT) port.openAt = wave.readyAt;
    sink?.issue?.(wave.wave, facts.step, cycle, facts.cycles, effects);
    if (!facts.plain) {
      if (wave.wave.ended) return false;
      this.follow(wave, facts, effects, cycle);
    }
    readiness.decide(wave, facts, facts.jumps && effects.taken);
    return true;
  }

  private follow(wave: ResidentWave, facts: Facts, effects: Effects, cycle: number): void {
    const { simd } = wave;
    const { step, unit, action } = facts;
    if (unit === 'lds') {
      const done = this.lds.access(facts, effects, cycle);
      wave.lgkm.add(step.index, cycle, done);
      this.enqueue(simd, LDS_PORT, this.lds);
      this.announce(wave, done, this.lds);
    } else if (unit === 'vmem') {
      if (action === 'invalidateL1') this.vector.invalidate();
      this.accessVectorMemory(wave, facts, effects, cycle);
    } else if (unit === 'smem') {
      if (action === 'invalidateScalarCache') this.scalar.invalidate();
      const done = this.scalar.access(facts, effects, cycle);
      wave.lgkm.add(step.index, cycle, done);
      this.announce(wave, done, this.scalar);
    } else if (facts.delaysScalarAlu) {
      wave.scalarsAt = wave.readyAt + this.machine.device.scalarDelayCycles;
    } else if (action === 'setPriority') simd.contested = true;
    else if (action === 'invalidateInstructionCache') this.cluster.instructionCache?.invalidate();
  }

  private accessVectorMemory(
    wave: ResidentWave,
    facts: Facts,
    effects: Effects,
    cycle: number,
  ): void {
    const { lds, vector } = this;
    const reachesLds = (effects.ldsLow | effects.ldsHigh) !== 0;
    // A wave's vector memory instructions complete in order.
    let done = Math.max(vector.access(facts, effects, cycle), wave.vm.emptyAt);
    if (facts.flat) {
      // Flat counts as LDS too, until its addresses are known to lie elsewhere.
      const ldsDone = reachesLds
        ? lds.access(facts, effects, cycle)
        : cycle + this.machine.device.ldsLatency;
      wave.lgkm.add(facts.step.index, cycle, ldsDone);
      done = Math.max(done, ldsDone);
    }
    wave.vm.add(facts.step.index, cycle, done);
    this.enqueue(wave.simd, MEMORY_PORT, vector);
    const inLds = facts.flat && reachesLds;
    vector.conflictCycles = inLds ? lds.conflictCycles : 0;
    this.announce(wave, done, inLds && vector.requests === 0 ? lds : vector);
  }

  /** A full queue shuts its port. */
  private enqueue(simd: Simd, portIndex: number, unit: MemoryUnit): void {
    const port = simd.ports[portIndex];
    const roomAt = port.enqueue(unit.freeAt);
    if (roomAt > port.openAt) port.openAt = simd.turnFrom(roomAt);
  }

  private announce(wave: ResidentWave, done: number, unit: MemoryUnit): void {
    const { sink } = this.machine;
    sink?.complete?.(
      wave.wave,
      wave.facts.step,
      done,
      unit.level,
      unit.requests,
      unit.conflictCycles,
    );
  }
}
