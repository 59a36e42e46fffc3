import path from 'node:path';
import * as vscode from 'vscode';
import type { Calls } from '../../engine';
import { commandLink } from '../shell/command-link';
import { shortPlace } from '../shell/navigation';
import { inertMarkdown, proseMarkdown } from '../shell/text';

export type Shown = Calls['reproduce']['reply'];

const ACTIONS = {
  showFix: 'Show Fix',
  applyFix: 'Apply Fix',
  runAgain: 'Run Again',
  addAsTest: 'Add as Test',
  reproduceAfresh: 'Ask Again',
  closeReproduction: 'Close',
};

const STATUS_TITLES = {
  reproduced: 'Reproduced',
  not_reproduced: 'Not reproduced',
  inconclusive: 'Inconclusive',
  unavailable: 'No model',
};

const REACHABLE = {
  yes: 'The input can arrive',
  no: 'The input cannot arrive',
  unknown: 'Not known whether the input can arrive',
};

const SCRIPT = '**The script** tries ordinary use in `control`, and the suspect use in `trigger`.';

/** What the thread says. `applied` is set once the fix stands in the file and the script passes. */
export interface State extends Shown {
  applied?: boolean;
  /** From an earlier run of the same script, for the name of its test. */
  failsWhen?: string;
}

export function titleOf({ result: { status, confirmed }, applied }: State): string {
  if (applied) return 'Fixed: the script now passes';
  return confirmed ? 'Confirmed: reproduced, and the input can arrive' : STATUS_TITLES[status];
}

/** A fence longer than any run of backticks inside, so that the code cannot end it. */
function fenced(code: string, language: string): string {
  const fence = '`'.repeat(Math.max(2, ...(code.match(/`+/g) ?? []).map(({ length }) => length)) + 1);
  return `${fence}${language}\n${code.trimEnd()}\n${fence}`;
}

const changedLines = (patch: string): string =>
  patch
    .split(/\r?\n/)
    .filter((line) => /^[-+](?!-- a\/|\+\+ b\/)/.test(line))
    .join('\n');

function actionsOf({ result: { status, script }, edited, applied }: State): (keyof typeof ACTIONS)[] {
  const hasFix = edited.length > 0 && !applied;
  return [
    ...(hasFix ? (['showFix', 'applyFix'] as const) : []),
    ...(script ? (['runAgain'] as const) : []),
    status === 'reproduced' || applied ? 'addAsTest' : 'reproduceAfresh',
    'closeReproduction',
  ];
}

export function bodyOf(state: State): vscode.MarkdownString {
  const { root, result, applied } = state;
  const { status, reason, failsWhen, error, reachable, stubs, script, fix, warnings = [] } = result;
  const placeLink = ({ file, line }: { file: string; line: number }): string =>
    commandLink(shortPlace({ file: path.join(root, file), line }), 'faultline.openPlace', {
      file: path.join(root, file),
      line,
    });
  const actions = actionsOf(state);
  const parts = [
    failsWhen && `**Fails when** ${proseMarkdown(failsWhen)}`,
    error && `${placeLink(error)} ${inertMarkdown(error.message)}`,
    status !== 'reproduced' && !applied && proseMarkdown(reason),
    reachable && `**${REACHABLE[reachable.answer]},** a model judged. ${proseMarkdown(reachable.reason)}`,
    reachable?.evidence.map((place) => `- ${placeLink(place)} ${proseMarkdown(place.note)}`).join('\n'),
    fix &&
      (fix.verified
        ? '**Fix, verified:** the script passes with it.'
        : `**Fix, not verified.** ${proseMarkdown(fix.reason ?? '')}`),
    fix && fenced(changedLines(fix.patch), 'diff'),
    actions.map((name) => `**${commandLink(ACTIONS[name], `faultline.${name}`)}**`).join(' · '),
    script && `${SCRIPT} ${stubs.length > 0 ? 'Its stubs:' : 'It has no stubs.'}`,
    stubs.map(({ name, why }) => `- ${inertMarkdown(name)}: ${proseMarkdown(why)}`).join('\n'),
    script && fenced(script, 'javascript'),
    ...warnings.map(proseMarkdown),
  ];
  const body = new vscode.MarkdownString(parts.filter(Boolean).join('\n\n'));
  body.isTrusted = { enabledCommands: ['openPlace', ...actions].map((name) => `faultline.${name}`) };
  return body;
}
