// What a kernel runs on: a sample's inputs, or a launch file.
import type { JSX } from 'preact';
import type { Draft, Problem } from '../../../library.ts';
import { CountField } from '../../views/parts.tsx';
import { runWork } from '../runner.ts';
import { catalogue, changeDraft, draft, work } from '../work.ts';
import { Editor } from './editor.tsx';
import { inspection } from './inspection.ts';

function SampleInputs({ name, size }: NonNullable<Draft['sample']>): JSX.Element {
  const samples = catalogue.value?.samples ?? [];
  const about = (wanted: string) => samples.find((each) => each.name === wanted);
  const { unit, defaultSize } = about(name) ?? {};
  // Kernels that did the same job must go on doing so.
  const resize = (wanted: number | undefined): void => {
    const drafts = work.value.drafts.map((each) => {
      const { sample } = each;
      const isAlike = sample && sample.size === size && about(sample.name)?.unit === unit;
      return isAlike ? { ...each, sample: { ...sample, size: wanted } } : each;
    });
    work.value = { ...work.value, drafts };
    runWork();
  };
  return (
    <div class="launch tools">
      <CountField label="Size" value={size ?? defaultSize} unit={unit} onChange={resize} />
      <span class="fill" />
      <button
        type="button"
        title={`In place of the inputs and expected results of ${name}`}
        onClick={() => changeDraft({ launch: inspection.value?.launch ?? '' })}
      >
        Write a launch file
      </button>
    </div>
  );
}

export function LaunchPanel({ problems }: { problems: readonly Problem[] }): JSX.Element {
  const { name, sample, launch, files = [] } = draft.value;
  if (sample && launch === undefined) return <SampleInputs {...sample} />;
  const data = files.map((file) => file.name).join(', ');
  return (
    <div class="launch column">
      <div class="tools">
        <b>Launch file</b>
        <span class="fill muted" title={data}>
          {launch === undefined ? 'guessed from the code, until you edit it' : data}
        </span>
        {launch !== undefined && (
          <button type="button" class="link" onClick={() => changeDraft({ launch: undefined })}>
            {sample ? "Use the sample's inputs" : 'Guess again'}
          </button>
        )}
      </div>
      <Editor
        id={name}
        label="Launch file"
        language="launch"
        text={launch ?? inspection.value?.launch ?? ''}
        problems={problems}
        onChange={(text) => changeDraft({ launch: text })}
      />
    </div>
  );
}
