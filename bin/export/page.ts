import { decodeText } from '../../isa/syntax/text.ts';
import { pageOf } from '../../traces/export/page.ts';
import type { Trace } from '../../traces/export/saved-trace.ts';
import { writeAtomically } from '../frame/files.ts';
import { readAsset } from './assets.ts';

export function htmlOf(trace: Trace): string {
  return pageOf(decodeText(readAsset('report.html')), trace);
}

/**
 * Writes one page that needs no other file and no network. A run may be just `{ report }`; one
 * from a `RunRecorder` has the timeline and the steps as well.
 */
export function writePage(path: string, trace: Trace): void {
  writeAtomically(path, htmlOf(trace));
}
