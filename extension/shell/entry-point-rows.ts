import type { ChangesReply } from '../../engine';
import { shortPlace, shownPath } from './navigation';
import { cutRows, icon, section, type Row } from './row-tree';
import { dotted, lines, shownName } from './text';

/** With an absolute `file`. */
type EntryPoint = ChangesReply['entryPoints'][number];

const ICONS: Record<EntryPoint['kind'], string> = {
  route: 'globe',
  procedure: 'plug',
  job: 'watch',
  listener: 'symbol-event',
  command: 'terminal',
  page: 'browser',
  export: 'package',
};

/** The routes, jobs and pages from which some code is reached, each with the code that it reaches. */
export function entryPointRows(entries: EntryPoint[], omitted = 0): Row[] {
  const rows = entries.map(({ kind, name, file, line, path }): Row => {
    const steps = path.map(shownName);
    return {
      label: name,
      description: dotted(steps.length > 1 ? `→ ${steps.at(-1)}` : shortPlace({ file, line }), kind),
      tooltip: lines(`${name}, in ${shownPath(file)}`, steps.join(' → ')),
      icon: icon(ICONS[kind]),
      place: { file, line },
    };
  });
  const tooltip = 'The routes, pages, jobs and exports from which this code is reached, nearest first.';
  return section('Entry points', cutRows(rows, omitted), { description: String(rows.length + omitted), tooltip });
}
