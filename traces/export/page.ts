// The self-contained page: the built viewer, with a saved trace inside.
import { encodeTrace, type Trace } from './saved-trace.ts';

const PLACE_OF_TRACE = '<!--trace-->';
const BYTES_AT_ONCE = 2 ** 13;

export function toBase64(bytes: Uint8Array): string {
  let binary = '';
  for (let at = 0; at < bytes.length; at += BYTES_AT_ONCE) {
    binary += String.fromCharCode(...bytes.subarray(at, at + BYTES_AT_ONCE));
  }
  return btoa(binary);
}

export function fromBase64(text: string): Uint8Array {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
  return bytes;
}

/** All of the user's text goes in as base64, so none of it can be taken for markup. */
export function pageOf(template: string, trace: Trace): string {
  return template.replace(PLACE_OF_TRACE, toBase64(encodeTrace(trace)));
}
