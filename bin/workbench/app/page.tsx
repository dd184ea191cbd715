// The workbench's layout: the header, the editor and the results.
import type { ComponentChildren, JSX } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { describeProblem, Empty } from '../views/parts.tsx';
import { Results } from '../views/results.tsx';
import { activities, notice } from './activity.ts';
import { EditorPane } from './editor/pane.tsx';
import { Header } from './header.tsx';
import { LabView } from './lab/view.tsx';
import { openedTrace } from './opening.ts';
import { work } from './work.ts';

const USUAL_SHARE = 0.35;
const [LEAST_SHARE, MOST_SHARE] = [0.15, 0.7];
const KEY_STEP = 0.05;
const MOST_LINES_TOLD = 20;

function Notice(): JSX.Element {
  const { isBad, lines = [] } = notice.value ?? {};
  return (
    <div role="alert">
      {lines.length > 0 && (
        <div class={isBad ? 'notice bad line-up' : 'notice line-up'}>
          <ul>
            {lines.slice(0, MOST_LINES_TOLD).map((problem, at) => {
              const place = [problem.file, problem.line].filter(Boolean).join(':');
              return (
                <li key={at}>
                  {place && <b>{place}:</b>} {describeProblem(problem)}
                </li>
              );
            })}
          </ul>
          <button type="button" class="link" onClick={() => (notice.value = undefined)}>
            Dismiss
          </button>
        </div>
      )}
    </div>
  );
}

/** A pane whose right edge can be dragged, or moved with the arrow keys. Past its least, it closes. */
function SidePane({ children }: { children: ComponentChildren }): JSX.Element {
  const [share, setShare] = useState(USUAL_SHARE);
  const isDragging = useRef(false);
  const move = (to: number): void => setShare(to < LEAST_SHARE ? 0 : Math.min(to, MOST_SHARE));
  const toggle = (): void => setShare(share > 0 ? 0 : USUAL_SHARE);
  const keys: Record<string, () => void> = {
    ArrowLeft: () => move(share - KEY_STEP),
    ArrowRight: () => move(Math.max(share + KEY_STEP, LEAST_SHARE)),
    Enter: toggle,
  };
  const grab = ({ currentTarget, pointerId }: PointerEvent): void => {
    isDragging.current = true;
    (currentTarget as HTMLElement).setPointerCapture(pointerId);
  };
  return (
    <>
      <section class="source" aria-label="Editor" hidden={share === 0} style={{ '--share': share }}>
        {children}
      </section>
      <hr
        class="splitter"
        tabIndex={0}
        title="Drag to resize the editor; double-click to hide or show it"
        aria-label="The editor's width"
        aria-orientation="vertical"
        aria-valuenow={Math.round(100 * share)}
        onPointerDown={grab}
        onPointerMove={({ clientX }) => isDragging.current && move(clientX / innerWidth)}
        onLostPointerCapture={() => (isDragging.current = false)}
        onDblClick={toggle}
        onKeyDown={(event) => {
          if (!keys[event.key]) return;
          event.stopPropagation();
          keys[event.key]();
        }}
      />
    </>
  );
}

function Placeholder(): JSX.Element {
  if (activities.value.length > 0) return <Empty>Running…</Empty>;
  return <Empty>Press {work.value.lab ? 'Trace' : 'Run'} to see where the cycles go.</Empty>;
}

export function Page(): JSX.Element {
  const isEditing = openedTrace.value === undefined;
  const lab = isEditing ? work.value.lab : undefined;
  return (
    <>
      <Header />
      <Notice />
      <main>
        {isEditing && lab?.student !== '' && (
          <SidePane>
            <EditorPane />
          </SidePane>
        )}
        <Results lab={lab && <LabView key={lab.name} {...lab} />} placeholder={<Placeholder />} />
      </main>
    </>
  );
}
