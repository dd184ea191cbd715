// Small pieces of English.

/** `a`, `a and b`, `a, b and c`. */
export function listed(items: readonly string[]): string {
  return items.length < 2 ? items.join('') : `${items.slice(0, -1).join(', ')} and ${items.at(-1)}`;
}

export function times(ratio: number): string {
  return `${ratio.toFixed(ratio < 99.5 ? (ratio < 9.995 ? 2 : 1) : 0)}×`;
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

const LONGEST_NAME = 24;

/** Paths that differ in one part are told apart by that part. Equal names are numbered. */
export function shortNames(names: readonly string[]): string[] {
  const paths = names.map((name) => name.split('/'));
  const shared = (at: number): boolean =>
    paths.every((path) => path.length > 1 && path.at(at) === paths[0].at(at));
  if (names.some((name) => name.length > LONGEST_NAME)) {
    while (shared(0)) for (const path of paths) path.shift();
    while (shared(-1)) for (const path of paths) path.pop();
  }
  const short = paths.map((path) => path.join('/'));
  return short.map((name, at) =>
    short.indexOf(name) === short.lastIndexOf(name) ? name : `${name} #${at + 1}`,
  );
}
