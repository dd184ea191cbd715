import { effect, signal } from '@preact/signals';
import type { JSX } from 'preact';

const KEY = 'wave64.theme';
const system = matchMedia('(prefers-color-scheme: dark)');

/** Storage can be full or forbidden, and the page must work without it. */
export function withStorage<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

const chosen = (): string | null | undefined => withStorage(() => localStorage.getItem(KEY));

export const isDark = signal(chosen() ? chosen() === 'dark' : system.matches);

system.addEventListener('change', ({ matches }) => {
  if (!chosen()) isDark.value = matches;
});
effect(() => {
  document.documentElement.dataset.theme = isDark.value ? 'dark' : 'light';
});

export function ThemeButton(): JSX.Element {
  const other = isDark.value ? 'light' : 'dark';
  const toggle = (): void => {
    isDark.value = !isDark.value;
    withStorage(() => localStorage.setItem(KEY, other));
  };
  const label = `Use the ${other} theme`;
  return (
    <button type="button" class="icon" aria-label={label} title={label} onClick={toggle}>
      <svg viewBox="0 0 16 16" aria-hidden="true">
        <circle cx="8" cy="8" r="6" fill="none" stroke="currentColor" stroke-width="1.5" />
        <path d="M8 2a6 6 0 0 1 0 12z" />
      </svg>
    </button>
  );
}
