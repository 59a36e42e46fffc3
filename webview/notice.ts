import type { Item } from './items';
import type { MapState } from './map-state';

export interface Notice {
  text: string;
  action?: 'retry' | 'clear' | 'includeTests';
}

/** What stands in front of the map when it is empty or out of date. */
export function noticeFor(state: MapState, top: Item | undefined): Notice | undefined {
  const { project, failures, position, choices } = state;
  const failure = failures.project ?? failures.functions;
  if (failure !== undefined) return { text: failure, action: 'retry' };
  if (!project.summary || !top) return { text: 'Reading the project…' };
  if (top.children?.length) return undefined;
  if (top.kind === 'file') return { text: `Reading ${top.name}…` };
  if (project.roots.length === 0) return { text: 'Open a folder to see its risk map.' };
  if (project.files.size === 0) {
    const text = 'There is no JavaScript or TypeScript source to show in this workspace.';
    return { text, action: choices.includeTests ? undefined : 'includeTests' };
  }
  if (position.onlyFindings && !project.summary.complete) return { text: 'Looking for findings…' };
  const filter = position.filter.trim();
  const conditions = [position.onlyFindings && 'has a finding', filter && `matches “${filter}”`].filter(Boolean);
  return { text: `Nothing in ${top.name} ${conditions.join(' and ')}.`, action: 'clear' };
}
