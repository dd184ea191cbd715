export const TARGETS = ['gfx803', 'gfx900', 'gfx906'] as const;
export type Target = (typeof TARGETS)[number];

/** The target of code that names none. */
export const DEFAULT_TARGET: Target = 'gfx900';

export const LANES = 64;

export function isTarget(name: string): name is Target {
  return (TARGETS as readonly string[]).includes(name);
}

export function isGfx9(target: Target): boolean {
  return target !== 'gfx803';
}
