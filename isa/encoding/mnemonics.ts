import { didYouMean } from '../errors.ts';
import { findRow, rowsFor } from '../table/index.ts';
import { isGfx9, TARGETS, type Target } from '../targets.ts';
import type { Layout, Signature } from './layout.ts';
import { layoutsOf } from './layouts.ts';
import { ALIASES, GFX8_ALIASES, LANE_ACCESSES, RENAMED_ON_GFX9 } from './oddities.ts';
import { unmodelledArea } from './scope.ts';
import { unmodelledSignatures } from './unmodelled.ts';
import { listed } from './words.ts';

const SUFFIX = /_(e32|e64|sdwa|dpp)$/;

export interface UnknownMnemonic {
  readonly message: string;
  readonly hint?: string;
}

/** A mnemonic in lower case, without the suffix of its form, and under its table name. */
export function rowName(mnemonic: string): string {
  const name = mnemonic.toLowerCase().replace(SUFFIX, '');
  return ALIASES.get(name) ?? name;
}

function findSignature(name: string, target: Target): Signature | undefined {
  return findRow(name, target) ?? unmodelledSignatures(target).find((row) => row.name === name);
}

function suffixOf({ form, encoding, row }: Layout): string {
  if (form !== 'native') return form;
  return encoding.startsWith('VOP3') && !LANE_ACCESSES.includes(row.name) ? 'e64' : 'e32';
}

/** What the other generation calls the add or subtract that has a carry. */
export function renameHint(name: string, target: Target): string | undefined {
  const [theirs, ours] = isGfx9(target) ? [0, 1] : [1, 0];
  const pair = RENAMED_ON_GFX9.find((names) => names[theirs] === (GFX8_ALIASES.get(name) ?? name));
  return pair && `with a carry, ${target} calls it ${pair[ours]}`;
}

/** Tells apart another target's instruction, one that is out of scope, and a misspelling. */
export function explainUnknown(mnemonic: string, target: Target): UnknownMnemonic {
  const name = rowName(mnemonic);
  const others = TARGETS.filter((other) => findSignature(name, other));
  if (others.length > 0 && !others.includes(target)) {
    const message = `${name} needs ${listed(others)}, and this code is for ${target}`;
    const twin = name.replace(
      /^v_(mad|fma)_mix/,
      (_, kind) => `v_${kind === 'mad' ? 'fma' : 'mad'}_mix`,
    );
    const hint = findRow(twin, target) ? `${target} has ${twin}` : renameHint(name, target);
    return { message, hint };
  }
  const area = unmodelledArea(name);
  if (area) return { message: `${name} is not modelled (${area})` };
  const names = (of: Target): string[] => rowsFor(of).map((row) => row.name);
  const hint = didYouMean(name, names(target)) ?? didYouMean(name, TARGETS.flatMap(names));
  return { message: `unknown instruction ${mnemonic}`, hint };
}

/** The layouts that a mnemonic allows, in the order to try them. */
export function layoutsFor(mnemonic: string, target: Target): readonly Layout[] | UnknownMnemonic {
  const name = rowName(mnemonic);
  const row = findSignature((!isGfx9(target) && GFX8_ALIASES.get(name)) || name, target);
  if (!row) return explainUnknown(mnemonic, target);
  const all = layoutsOf(row, target);
  const suffix = SUFFIX.exec(mnemonic.toLowerCase())?.[1];
  const allowed = suffix ? all.filter((layout) => suffixOf(layout) === suffix) : all;
  if (allowed.length > 0) return allowed;
  const hint = `write ${listed([...new Set(all.map((layout) => layout.mnemonic))])}`;
  return { message: `${row.name} has no _${suffix} form on ${target}`, hint };
}
