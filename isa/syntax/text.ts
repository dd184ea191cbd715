const SNIFFED_BYTES = 256;

function encodingOf(bytes: Uint8Array): string {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return 'utf-16le';
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return 'utf-16be';
  // Without a byte-order mark, UTF-16 shows as a zero in every other byte.
  const pairs = Math.min(bytes.length, SNIFFED_BYTES) >> 1;
  let little = 0;
  let big = 0;
  for (let pair = 0; pair < pairs; pair++) {
    const [first, second] = [bytes[2 * pair], bytes[2 * pair + 1]];
    if (first !== 0 && second === 0) little++;
    if (first === 0 && second !== 0) big++;
  }
  if (little > 0.8 * pairs) return 'utf-16le';
  return big > 0.8 * pairs ? 'utf-16be' : 'utf-8';
}

/** Drops a byte-order mark and ends every line with `\n`. */
export function normaliseText(text: string): string {
  return text.replace(/^\ufeff/, '').replace(/\r\n?/g, '\n');
}

/** The text of a file saved as UTF-8 or UTF-16, with any line endings. */
export function decodeText(bytes: Uint8Array): string {
  return normaliseText(new TextDecoder(encodingOf(bytes)).decode(bytes));
}
