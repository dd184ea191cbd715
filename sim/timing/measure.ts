// Reads a launch's figures off the machine.
import { STALL_REASONS } from '../execute/sink.ts';
import { SIMDS_PER_CU } from './device.ts';
import type { Dispatcher } from './dispatcher.ts';
import { SCALAR_PORT, VECTOR_PORT } from './facts.ts';
import {
  type Counts,
  type LaunchTiming,
  RESOURCES,
  type Resource,
  recordOf,
} from './launch-timing.ts';
import type { Machine } from './machine.ts';

const sum = (values: readonly number[]): number =>
  values.reduce((total, value) => total + value, 0);

/** The executor counts each instruction's runs, so these cost nothing while the launch runs. */
function withInstructions({ counts: tallies, dispatch, facts }: Machine): Counts {
  const counts = { ...tallies };
  for (const step of dispatch.steps) {
    if (step.count === 0) continue;
    const { unit, cycles, access } = facts.of(step);
    if (unit === 'vmem')
      counts[access === 'load' ? 'vmemReads' : 'vmemWrites'] += access ? step.count : 0;
    else if (unit !== 'internal') counts[`${unit}Instructions`] += step.count;
    if (unit === 'salu') counts.saluCycles += cycles * step.count;
    if (unit === 'valu') {
      counts.valuCycles += cycles * step.count;
      counts.valuLaneCycles += cycles * step.liveLanes;
    }
  }
  return counts;
}

/** How many copies of each resource the device has, and the cycles at work of those in use. */
function workOf(machine: Machine, dispatcher: Dispatcher): Record<Resource, [number, number[]]> {
  const { device, l2 } = machine;
  const { used } = dispatcher;
  const simds = used.flatMap((cu) => cu.simds);
  return {
    valu: [SIMDS_PER_CU * device.cus, simds.map((simd) => simd.ports[VECTOR_PORT].busy)],
    salu: [SIMDS_PER_CU * device.cus, simds.map((simd) => simd.ports[SCALAR_PORT].busy)],
    lds: [device.cus, used.map((cu) => cu.issuer.lds.busy)],
    address: [device.cus, used.map((cu) => cu.issuer.vector.busy)],
    scalarCache: [device.cus, used.map((cu) => cu.issuer.scalar.busy)],
    l2: [device.l2Channels, Array.from(l2.ports.busy)],
    dram: [device.l2Channels, Array.from(l2.dram.busy)],
    dispatcher: [1, [dispatcher.busy]],
  };
}

export function measure(
  machine: Machine,
  dispatcher: Dispatcher,
  overheadSeconds: number,
): LaunchTiming {
  const work = workOf(machine, dispatcher);
  let issueCycles = 0;
  for (const cu of dispatcher.used) {
    for (const simd of cu.simds) for (const port of simd.ports) issueCycles += port.busy;
  }
  const ended = machine.liveGroups + machine.waitingGroups === 0;
  return {
    launches: 1,
    cycles: ended ? machine.lastWaveEnd : Math.max(machine.lastWaveEnd, machine.epochEnd),
    waveCycles: machine.waveCycles,
    issueCycles,
    stalls: recordOf(STALL_REASONS, (_, index) => machine.stalls[index]),
    overheadSeconds,
    counts: withInstructions(machine),
    busy: recordOf(RESOURCES, (name) => sum(work[name][1]) / work[name][0]),
    busiest: recordOf(RESOURCES, (name) => Math.max(0, ...work[name][1])),
  };
}
