import type { ChangeReport } from '../changes';
import type { Finding } from '../findings';
import { quoted } from '../predict';

const MAX_PLACES = 4;
const MAX_ENTRY_POINTS = 5;

/** One thing that the local analysis says of a changed file. */
export interface Note {
  about: string;
  text: string;
}

const at = ({ file, line }: { file: string; line: number }): string => `${quoted(file)} line ${line}`;

/** What `analyze_changes` and the detectors found, most telling first. `findings` holds leads on changed lines too. */
export function notesOf(report: ChangeReport, findings: readonly (Finding & { file: string })[]): Note[] {
  const detected = (firm: boolean): Note[] =>
    findings
      .filter(({ actionable }) => actionable === firm)
      .map((finding) => ({
        about: finding.file,
        text: `${firm ? 'Already reported by a detector, so do not repeat it' : 'Unproven lead'}, at ${at(finding)}: ${quoted(finding.reason)}`,
      }));
  return [
    ...report.broken.map(({ name, file, what, usedAt }) => ({
      about: file,
      text: `${quoted(name)} in ${quoted(file)}: ${quoted(what)}. Still used at ${usedAt.slice(0, MAX_PLACES).map(at).join(', ')}`,
    })),
    ...detected(true),
    ...report.files.flatMap(({ file, removedCalls, removedTests }) => [
      ...removedCalls.map(({ name, from }) => ({
        about: file,
        text: `${quoted(from)} in ${quoted(file)} no longer calls ${quoted(name)}`,
      })),
      ...removedTests.map((title) => ({ about: file, text: `The test ${quoted(title)} was deleted or skipped` })),
    ]),
    ...report.entryPoints.slice(0, MAX_ENTRY_POINTS).map(({ kind, name, file, path }) => ({
      about: file,
      text: `The change reaches the ${kind} ${quoted(name)}, by ${quoted(path.join(' > '))}`,
    })),
    ...detected(false),
  ];
}
