/** What `JSON.stringify` gives for plain data, in a piece for each value that is `depth` deep. */
export function* jsonPieces(value: unknown, depth: number): Generator<string> {
  if (depth === 0 || typeof value !== 'object' || value === null) {
    yield JSON.stringify(value) ?? 'null';
    return;
  }
  const isList = Array.isArray(value);
  const entries = isList
    ? [...value.entries()]
    : Object.entries(value).filter(([, each]) => each !== undefined);
  yield isList ? '[' : '{';
  for (const [at, [key, each]] of entries.entries()) {
    yield `${at > 0 ? ',' : ''}${isList ? '' : `${JSON.stringify(key)}:`}`;
    yield* jsonPieces(each, depth - 1);
  }
  yield isList ? ']' : '}';
}
