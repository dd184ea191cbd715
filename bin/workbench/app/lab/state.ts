import { signal } from '@preact/signals';
import type { LabOutline, LabResult, LabWork } from '../../../library.ts';
import { assistant } from '../remote.ts';

export const labOutline = signal<LabOutline | undefined>(undefined);
/** The last check, and the files that it was of. */
export const labResult = signal<(LabResult & Pick<LabWork, 'files'>) | undefined>(undefined);
export const labPage = signal<'handout' | 'marks'>('handout');

export async function loadLabOutline(name: string): Promise<LabOutline> {
  const outline = await assistant.call('labOutline', name);
  labOutline.value = outline;
  labPage.value = 'handout';
  return outline;
}
