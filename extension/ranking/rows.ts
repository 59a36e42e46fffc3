import path from 'node:path';
import { plural, type FileRow, type FunctionRow, type GroupRow, type RankingPage } from '../../engine';
import { describeScore, formatScore, heatIcon, heatOf, shortScore } from '../shell/heat';
import { isLikely, type ShownFinding } from '../shell/finding-list';
import { shownFolder, shownPath } from '../shell/navigation';
import { icon, noteRow, WARNING_COLOR, type Row } from '../shell/row-tree';
import type { Services } from '../shell/services';
import { capitalized, dotted, lines, shownName } from '../shell/text';

const MAX_FUNCTIONS = 10;

/** Below this a function does next to nothing, and is not worth a row. */
const LEAST_FUNCTION_SCORE = 0.01;

const bullets = (reasons: string[]): string[] => reasons.map((reason) => `• ${capitalized(reason)}`);

const scoreName = ({ preferences }: Services): string =>
  preferences.value.order === 'priority' ? 'Priority' : 'Risk density';

const countOf = (findings: ShownFinding[]): string | false => findings.length > 0 && `⚠ ${findings.length}`;

/** The side bar has room for some twenty characters, so the word and the reason come before the number. */
const summaryOf = (score: number, findings: ShownFinding[], reason: string): string =>
  dotted(heatOf(score).word, countOf(findings), reason, formatScore(score));

function functionRow({ context }: Services, file: string, row: FunctionRow, findings: ShownFinding[]): Row {
  const { name, line, score, reason, reasons } = row;
  return {
    label: shownName(name),
    description: summaryOf(score, findings, reason),
    tooltip: lines(name, `Risk density ${describeScore(score)}`, ...bullets(reasons)),
    icon: heatIcon(context, score),
    kind: 'symbol',
    place: { file, line },
  };
}

async function functionRows(services: Services, file: string): Promise<Row[]> {
  const input = { file, reuseListing: true, threshold: LEAST_FUNCTION_SCORE, limit: MAX_FUNCTIONS };
  const { engine, preferences } = services;
  const [{ functions, omittedFunctions }, blame] = await Promise.all([
    engine.call('fileMarks', input),
    preferences.value.order === 'priority' ? engine.call('functionHistory', { file }) : undefined,
  ]);
  if (functions.length === 0) return [noteRow('No function here has any sign of risk')];
  const findings = services.findings.inFile(file).filter(isLikely);
  const rows = functions.map((row) => {
    const history = blame?.functions.find(({ name, line }) => name === row.name && line === row.line)?.history;
    const own = findings.filter(({ line }) => row.name !== 'top level' && row.line <= line && line <= row.endLine);
    return functionRow(services, file, history ? { ...row, reasons: [history, ...row.reasons] } : row, own);
  });
  return omittedFunctions > 0 ? [...rows, noteRow(`and ${plural(omittedFunctions, 'calmer function')}`)] : rows;
}

/** `findings` are the likely failures of the workspace. A file with a namesake in the list is named with its folder. */
export function fileRows(services: Services, files: FileRow[], findings: ShownFinding[]): Row[] {
  const names = files.map(({ file }) => path.basename(file));
  return files.map(({ file, score, reason, reasons, test, ...size }): Row => {
    const name = path.basename(file);
    const folder = names.indexOf(name) === names.lastIndexOf(name) ? '' : path.basename(shownFolder(file));
    const own = findings.filter((finding) => finding.file === file);
    return {
      key: file,
      label: folder ? `${folder}/${name}` : name,
      description: dotted(test && 'test', summaryOf(score, own, reason), shownFolder(file)),
      tooltip: lines(
        `${shownPath(file)}, ${plural(size.lines, 'line')}`,
        `${scoreName(services)} ${describeScore(score)}`,
        ...bullets(reasons),
        own.length > 0 && `⚠ ${plural(own.length, 'likely failure')}, listed in Findings`,
      ),
      icon: heatIcon(services.context, score),
      kind: 'file',
      place: { file },
      children: size.functions > 0 || score >= LEAST_FUNCTION_SCORE ? () => functionRows(services, file) : undefined,
    };
  });
}

/** The end of a folder's path says the most, so the rest of it comes last. */
export function groupRow(services: Services, { folder, name, files, score }: GroupRow, children: Row['children']): Row {
  const isPackage = services.preferences.value.groupBy === 'package';
  const shown = shownPath(folder);
  const steps = (path.isAbsolute(shown) ? name : shown).split('/');
  return {
    key: folder,
    label: isPackage ? name : steps.slice(-2).join('/'),
    description: dotted(shortScore(score), plural(files, 'file'), !isPackage && steps.slice(0, -2).join('/')),
    tooltip: lines(shown, `${scoreName(services)} of its riskiest file: ${describeScore(score)}`),
    icon: icon(isPackage ? 'package' : 'symbol-folder'),
    children,
  };
}

export const toolingRow = ({ name, files }: GroupRow, children: Row['children']): Row => ({
  label: name,
  description: plural(files, 'file'),
  tooltip: "Scripts, configs, benchmarks and docs sites, ranked apart from the product's code.",
  icon: icon('tools'),
  children,
});

/** It stands above the ranking, where it cannot be missed: these files have no score, and that is not a low one. */
export function notAnalysedRow({ notAnalysed, notAnalysedTotal }: RankingPage): Row[] {
  if (notAnalysedTotal === 0) return [];
  const rows = notAnalysed.map(({ file, reason }): Row => {
    const line = /\bon line (\d+)/.exec(reason)?.[1];
    return {
      key: file,
      label: path.basename(file),
      description: reason,
      tooltip: lines(shownPath(file), reason),
      icon: icon('circle-slash'),
      place: file.endsWith(path.sep) ? undefined : { file, line: line === undefined ? undefined : Number(line) },
    };
  });
  const hidden = notAnalysedTotal - rows.length;
  return [
    {
      label: 'Not analysed',
      description: plural(notAnalysedTotal, 'file'),
      tooltip: 'These could not be read or parsed. They have no score, which does not mean that they are safe.',
      icon: icon('warning', WARNING_COLOR),
      children: hidden > 0 ? [...rows, noteRow(`and ${plural(hidden, 'more file')}`)] : rows,
    },
  ];
}

/** What the ranking leaves out on purpose. */
export function leftOutRow({ skipped }: RankingPage): Row[] {
  const rows = Object.entries(skipped)
    .filter(([, count]) => count > 0)
    .map(([reason, count]): Row => {
      const kind = reason.replace(/Folders$/, '');
      return { label: capitalized(kind), description: plural(count, kind === reason ? 'file' : 'folder') };
    });
  if (rows.length === 0) return [];
  const tooltip = 'To rank more or less, set "include" and "exclude" in faultline.json.';
  const description = [...new Set(rows.map(({ label }) => label.toLowerCase()))].join(', ');
  return [{ label: 'Left out', description, tooltip, icon: icon('eye-closed'), children: rows }];
}
