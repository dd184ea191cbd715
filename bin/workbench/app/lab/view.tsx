// A lab: its handout, the marks of the last check, and the submission.
import { marked } from 'marked';
import type { JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { Empty, Tabs } from '../../views/parts.tsx';
import { attempt } from '../activity.ts';
import type { OpenLab } from '../work.ts';
import { saveSubmission, startAs } from './actions.ts';
import { Marks } from './marks.tsx';
import { handout, labPage, labResult } from './state.ts';

const PAGES = [
  ['handout', 'Handout'],
  ['marks', 'Marks'],
] as const;

/** Handouts come only from the bundle, never from a link or a file, so their HTML is safe. */
function Handout({ text }: { text: string }): JSX.Element {
  const html = useMemo(() => marked.parse(text, { async: false }), [text]);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls
    <div class="handout" tabIndex={0}>
      <p class="aside">
        Where the handout runs <code>wave64 lab check</code>, press <b>Check</b>. Where it runs or
        traces a file, choose that file and press <b>Trace</b>. In place of <code>-D</code>, edit
        the file's <code>.set</code> line; for <code>--arg</code> or <code>--block</code>, press{' '}
        <b>Write a launch file</b>. <code>--set</code>, <code>--what-if</code> and the checks are
        under <b>Machine</b>, and a wave's registers under <b>Step</b>.
      </p>
      <article dangerouslySetInnerHTML={{ __html: html }} />
    </div>
  );
}

function NameForm({ lab, onDone }: { lab: OpenLab; onDone(): void }): JSX.Element {
  const submit = (event: SubmitEvent): void => {
    event.preventDefault();
    const student = String(new FormData(event.currentTarget as HTMLFormElement).get('student'));
    attempt(() => startAs(lab, student).then(onDone));
  };
  return (
    <form class="tools" onSubmit={submit}>
      <label class="field">
        Your name or ID
        <input type="text" name="student" defaultValue={lab.student} required />
      </label>
      <button type="submit" class="primary">
        {lab.student ? 'Change' : 'Start the lab'}
      </button>
      <span class="fill muted">
        {lab.student
          ? 'Another name brings other questions.'
          : 'Give it as your lecturer asked: your questions depend on it.'}
      </span>
    </form>
  );
}

export function LabView(lab: OpenLab): JSX.Element {
  const [isRenaming, setRenaming] = useState(false);
  const result = labResult.value;
  return (
    <div class="column lab">
      {lab.student === '' || isRenaming ? (
        <NameForm lab={lab} onDone={() => setRenaming(false)} />
      ) : (
        <div class="tools">
          <Tabs
            label="Page"
            class="segments"
            items={PAGES}
            chosen={labPage.value}
            onChoose={(page) => (labPage.value = page)}
          />
          <span class="fill right">{lab.student}</span>
          <button type="button" class="link" onClick={() => setRenaming(true)}>
            Change name
          </button>
          <button type="button" onClick={() => attempt(() => saveSubmission(lab))}>
            Save submission
          </button>
        </div>
      )}
      {labPage.value === 'handout' && <Handout text={handout.value} />}
      {labPage.value === 'marks' && result && (
        <Marks result={result} isStale={result.files !== lab.files} />
      )}
      {labPage.value === 'marks' && !result && <Empty>Press Check to have your work marked.</Empty>}
    </div>
  );
}
