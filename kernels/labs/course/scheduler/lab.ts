import { SCHEDULERS } from '../../../../sim/timing/cu/schedulers.ts';
import type { SchedulerName } from '../../../../sim/timing/options.ts';
import type { Case, Lab, SchedulerTask } from '../../format.ts';
import type { Random } from '../../random.ts';
import { iterate, listOf, zeros } from '../lists.ts';
import { maze } from '../maze.ts';
import handout from './handout.md?raw';
import phases from './starter/phases.s?raw';

function phasesCase(blocks: number, hops: number, passes: number, random: Random): Case {
  const links = maze(256, random);
  const expect = listOf(256 * blocks, (i) => iterate(hops, (at) => links[at], i) + 16 * passes);
  return {
    name: `${blocks} blocks, ${hops} hops and ${passes} passes`,
    grid: blocks,
    block: 256,
    buffers: {
      links: { type: 'u32', values: links },
      out: { type: 'f32', values: zeros(expect.length), expect },
    },
    args: ['links', 'out', { u32: hops }, { u32: passes }],
  };
}

/** More blocks than fit at once, so that slots are reused and no longer in order of age. */
function smallCases(random: Random): Case[] {
  return [
    phasesCase(10, 2, 3, random),
    phasesCase(random.int(7, 9), random.int(1, 3), random.int(2, 4), random),
  ];
}

function classic(name: SchedulerName, title: string, marks: number): SchedulerTask {
  const policy = SCHEDULERS[name];
  return { kind: 'scheduler', name, title, marks, kernel: 'phases.s', policy, cases: smallCases };
}

function starterOf(purpose: string): string {
  return `// ${purpose}
// handout.md lists what ready and turn hold. This picks the youngest wave.
export default function scheduler(ready, turn) {
  return ready[ready.length - 1];
}
`;
}

export default {
  format: 1,
  name: 'scheduler',
  title: 'A wave scheduler',
  summary: 'Write oldest first, round robin and greedy then oldest, and then beat all three',
  device: { cus: 1, wavesPerSimd: 5 },
  handout,
  starter: {
    'oldest.mjs': starterOf('Oldest first: the wave that started first.'),
    'round-robin.mjs': starterOf('Round robin: the next slot after the last choice.'),
    'greedy.mjs': starterOf('Greedy then oldest: the last choice again, or else the oldest.'),
    'mine.mjs': starterOf('Your own policy, which must meet the budget.'),
    'phases.s': phases,
  },
  tasks: [
    classic('oldest', 'Oldest first', 1),
    classic('round-robin', 'Round robin', 3),
    classic('greedy', 'Greedy then oldest', 3),
    {
      kind: 'scheduler',
      name: 'mine',
      title: 'Your own',
      marks: 1,
      kernel: 'phases.s',
      cases: (random) => [phasesCase(20, 8, 16, random), phasesCase(6, 1, 2, random)],
      budgets: [{ title: 'Waits overlap work', cycles: 28_000, marks: 6, clues: ['idle'] }],
    },
  ],
  questions: [
    {
      name: 'oldest',
      marks: 2,
      ask(random) {
        const [waves, length] = [random.int(4, 9), random.int(20, 200)];
        return {
          text: `${waves} waves start together on one SIMD, and each has ${length} four-cycle vector instructions and nothing else. Under oldest first, after how many cycles has the second wave finished them?`,
          answer: 8 * length,
          within: 4,
          hint: 'one wave keeps the vector unit until it has no more to issue',
        };
      },
    },
    {
      name: 'robin',
      marks: 2,
      ask(random) {
        const [waves, length] = [random.int(4, 9), random.int(20, 200)];
        return {
          text: 'And under round robin, if the oldest wave goes first?',
          answer: 4 * (waves * (length - 1) + 2),
          within: 4,
          hint: 'in the last lap, the second wave is the second to issue',
        };
      },
    },
    {
      name: 'why',
      marks: 2,
      ask: () => ({
        text: 'Why does oldest first leave the vector unit idle in phases.s?',
        choices: [
          'New waves cannot compute their addresses while old ones compute, so they all do their waiting afterwards.',
          'The oldest wave keeps the vector unit while it waits for memory.',
          'Its loads miss in the cache more often than those of the other policies.',
          'It changes wave too often, and each change costs a turn.',
        ],
        hint: 'see which lines have the arbitration stalls',
      }),
    },
  ],
} satisfies Lab;
