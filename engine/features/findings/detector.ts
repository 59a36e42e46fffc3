import ts from 'typescript';
import { unwrap } from '../../syntax/nodes';
import type { Source } from '../../syntax/parse';
import type { DetectorInfo } from './catalog';
import type { Condition } from './claims';
import type { Tier } from './finding';

/** The scores that detectors give. The first two are firm. */
export const SCORE = { certain: 0.9, firm: 0.8, strongLead: 0.55, lead: 0.4, weakLead: 0.25 } as const;

export interface Report {
  /** What to underline. */
  at: ts.Node;
  score: number;
  /** By default a failure with a firm score, and else a lead. */
  tier?: Tier;
  cause?: string;
  /** What will happen, and why. */
  reason: string;
  evidence?: [at: ts.Node, note: string][];
  when?: Condition[];
}

export interface Detector extends DetectorInfo {
  /** For docs/detectors.md: sentences to follow the summary, and the look-alikes that are not reported. */
  details?: string;
  leavesAlone: string;
  check(source: Source): Iterable<Report>;
}

export const defineDetector = (detector: Detector): Detector => detector;

/** TypeScript's codes for "is possibly null or undefined". */
export const POSSIBLY_NULL = [2531, 2532, 2533, 18047, 18048, 18049];

const MAX_QUOTE_LENGTH = 60;

/** An expression in backticks, on one line, and without a call's arguments where they are long. */
export function quote(node: ts.Node): string {
  const inner = unwrap(node as ts.Expression);
  if (inner.kind === ts.SyntaxKind.Identifier) return `\`${(inner as ts.Identifier).text}\``;
  const tree = inner.getSourceFile();
  const start = inner.getStart(tree);
  const list = inner.kind === ts.SyntaxKind.CallExpression ? (inner as ts.CallExpression).arguments : undefined;
  const cut = list?.length && inner.end - start > MAX_QUOTE_LENGTH - 20;
  const whole = cut ? `${tree.text.slice(start, list.pos)}…)` : tree.text.slice(start, inner.end);
  const text = whole.includes('\n') ? whole.replace(/\s+/g, ' ').replace(/ (?=\??\.\w)/g, '') : whole;
  return `\`${text.length > MAX_QUOTE_LENGTH ? `…${text.slice(1 - MAX_QUOTE_LENGTH).replace(/^\w+(?=\W)/, '')}` : text}\``;
}
