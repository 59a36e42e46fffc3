import ts from 'typescript';
import { summariesOf } from '../../semantics/effects/summarize';
import { nullnessOf } from '../../semantics/flow/analysis';
import type { Source } from '../../syntax/parse';
import { anchorOf } from './anchor';
import { isDetectorName } from './catalog';
import { caughtCallLines } from './caught-calls';
import { runContained } from './contain';
import { ALL_DETECTORS } from './detectors';
import { globalNames } from './global-names';
import { ignoreComments } from './ignore-comments';
import type { Claim, FileClaims, FileSummaries } from './claims';
import type { Report } from './detector';

/** Well below the parser's watchdog, which would cost the file all its detectors. */
const timeLimitMs = (source: Source): number => 1500 + source.text.length / 400;

/** Of a member or a call, the last name says enough, and it stands on the line where a chain fails. */
function shortened(node: ts.Node, source: Source): ts.Node {
  if (!source.text.slice(node.getStart(source.tree), node.end).includes('\n')) return node;
  if (ts.isPropertyAccessExpression(node)) return node.name;
  return ts.isCallExpression(node) || ts.isAwaitExpression(node) ? shortened(node.expression, source) : node;
}

function claimOf(detector: string, { at, score, tier, cause, reason, evidence, when }: Report, source: Source): Claim {
  const node = shortened(at, source);
  const start = node.getStart(source.tree);
  const lineStart = start === 0 ? 0 : source.text.lastIndexOf('\n', start - 1) + 1;
  const lineEnd = source.text.indexOf('\n', start);
  return {
    detector,
    line: source.lineOf(start),
    column: start - lineStart + 1,
    endColumn: (lineEnd < 0 ? node.end : Math.min(node.end, lineEnd)) - lineStart + 1,
    anchor: anchorOf(at),
    score,
    tier,
    cause,
    reason,
    evidence: evidence?.map(([place, note]) => [source.lineOf(place), note]),
    when: when?.length ? when : undefined,
  };
}

export function extractSummaries(source: Source): FileSummaries {
  const functions = source.dialect === 'dts' ? [] : summariesOf(source);
  return { functions, globals: globalNames(source), caught: caughtCallLines(source) };
}

/**
 * Runs every detector on one file. One that throws loses its own findings and no others, and with `timed` so does one
 * that runs long. The timer costs a thread, which is more than the detectors need for most files.
 */
export function extractClaims(source: Source, timed: boolean, detectors = ALL_DETECTORS): FileClaims {
  if (source.dialect === 'dts') return { claims: [] };

  const found: Claim[][] = [];
  const steps = detectors.map(({ name, check }, index) => () => {
    found[index] = Array.from(check(source), (report) => claimOf(name, report, source));
  });
  // What all detectors share is built first, so that none is charged for it.
  summariesOf(source);
  const abandoned = nullnessOf(source).abandoned.map(({ ast }) => source.lineOf(ast));
  const failures = runContained(steps, timed ? timeLimitMs(source) : undefined);

  const comments = ignoreComments(source);
  const ignored = comments.flatMap(({ target, names }) => names.map((name) => `${target} ${name}`));
  const unknownIgnores = comments.flatMap(({ line, names }) =>
    names.filter((name) => !isDetectorName(name)).map((name): [number, string] => [line, name]),
  );
  return {
    claims: found.flat(),
    ignored: ignored.length > 0 ? ignored : undefined,
    failures: failures.size
      ? detectors.flatMap(({ name }, index) => (failures.has(index) ? [[name, failures.get(index) ?? '']] : []))
      : undefined,
    abandoned: abandoned.length > 0 ? abandoned : undefined,
    unknownIgnores: unknownIgnores.length > 0 ? unknownIgnores : undefined,
  };
}
