import type { WhatIfs } from '../sim/timing/options.ts';

/** The changes to the machine that users can switch on by name. */
const SWITCHES = {
  'no-bank-conflicts': { noBankConflicts: true },
  'perfect-cache': { perfectCache: true },
  'free-conversions': {
    free: ({ row }) => row.purpose === 'conversion' || row.purpose === 'packing',
  },
  'no-launch-overhead': { noLaunchOverhead: true },
} as const satisfies Record<string, WhatIfs>;

export type WhatIf = keyof typeof SWITCHES;

export const WHAT_IFS = Object.keys(SWITCHES) as WhatIf[];

export function whatIfOptions(names: readonly WhatIf[]): WhatIfs {
  return Object.assign({}, ...names.map((name) => SWITCHES[name]));
}
