import ts from 'typescript';
import { isMarkup, type Dialect } from '../project/dialect';
import { scriptsOf } from './component-scripts';
import { blankFlowCasts } from './flow-casts';
import { lineAt, lineStarts } from './lines';
import type { NumberedNode } from './node-table';

export interface SyntaxProblem {
  line: number;
  message: string;
}

/** A parsed file. Nodes have parents; JSDoc is not parsed. */
export interface Source {
  tree: ts.SourceFile;
  /** The whole file. For a component this has the markup, which `tree.text` has blanked. */
  text: string;
  dialect: Dialect;
  /** TypeScript, also inside a component. */
  typed: boolean;
  lines: number;
  /** Lines of script: fewer than `lines` in a component. */
  scriptLines: number;
  /** The first syntax error. The tree then holds what could still be read. */
  error?: SyntaxProblem;
  nodeCount: number;
  /** Every node of a kind, in source order, without another walk. */
  all<T extends ts.Node>(kind: T['kind']): readonly T[];
  /** The 1-based line of an offset, or of a node's first token. */
  lineOf(at: ts.Node | number): number;
  /** Belongs to `perSource`. */
  results: unknown[];
}

const FILE_NAMES = { js: 'file.jsx', ts: 'file.ts', tsx: 'file.tsx', dts: 'file.d.ts' };

/** The compiler rejects legacy octal numbers and escapes, and `a?.#b`. JavaScript runs them. */
const VALID_IN_JAVASCRIPT = new Set([1121, 1487, 1488, 1489, 18030]);

interface Parsed {
  tree: ts.SourceFile;
  errors: ts.Diagnostic[];
}

function parseAs(language: keyof typeof FILE_NAMES, text: string): Parsed {
  const options = { languageVersion: ts.ScriptTarget.Latest, jsDocParsingMode: ts.JSDocParsingMode.ParseNone };
  try {
    const tree = ts.createSourceFile(FILE_NAMES[language], text, options);
    // The public way to these builds a whole program first.
    const { parseDiagnostics } = tree as ts.SourceFile & { parseDiagnostics: ts.Diagnostic[] };
    return { tree, errors: parseDiagnostics.filter(({ code }) => language !== 'js' || !VALID_IN_JAVASCRIPT.has(code)) };
  } catch (error) {
    // After a stack overflow the parser keeps state that makes it misread the next file. A finished parse clears it.
    ts.createSourceFile(FILE_NAMES.ts, '', options);
    throw error;
  }
}

/** One error can hide the next, so casts are blanked in rounds. The characters bound the work on a large file. */
const MAX_FLOW_ROUNDS = 40;
const MAX_FLOW_CHARACTERS = 8_000_000;

/** Flow's annotations are TypeScript's too, but for casts. Undefined if an error is left. */
function parseFlow(text: string): Parsed | undefined {
  let parsed = parseAs('tsx', text);
  const rounds = Math.min(MAX_FLOW_ROUNDS, MAX_FLOW_CHARACTERS / text.length);
  for (let round = 0; parsed.errors.length > 0; round++) {
    const blanked = blankFlowCasts(parsed.tree, parsed.errors);
    if (round >= rounds || blanked === parsed.tree.text) return undefined;
    parsed = parseAs('tsx', blanked);
  }
  return parsed;
}

/** Gives each node its parent and its number, and sorts the nodes by kind. */
function indexNodes(tree: ts.SourceFile): { byKind: (ts.Node[] | undefined)[]; nodeCount: number } {
  const byKind = new Array<ts.Node[] | undefined>(ts.SyntaxKind.Count).fill(undefined);
  let parent: ts.Node = tree;
  let nodeCount = 1;
  const visit = (node: ts.Node): void => {
    (node as { parent: ts.Node }).parent = parent;
    (node as NumberedNode).id = nodeCount++;
    const { kind } = node;
    (byKind[kind] ??= []).push(node);
    if (kind <= ts.SyntaxKind.LastToken) return;
    const outer = parent;
    parent = node;
    ts.forEachChild(node, visit);
    parent = outer;
  };
  ts.forEachChild(tree, visit);
  return { byKind, nodeCount };
}

/** Parses normalised text. Broken code gives a tree and an `error`; only a stack overflow throws. */
export function parse(text: string, dialect: Dialect): Source {
  const script = isMarkup(dialect) ? scriptsOf(text, dialect) : { text, language: dialect };
  const component = 'lines' in script ? script : undefined;
  const plain = parseAs(script.language, script.text);
  const mayBeFlow = plain.errors.length > 0 && script.language === 'js' && /@(?:no)?flow\b/.test(text);
  const { tree, errors } = (mayBeFlow ? parseFlow(script.text) : undefined) ?? plain;
  const [error] = errors;
  const { byKind, nodeCount } = indexNodes(tree);
  const starts = lineStarts(text);
  const lines = starts.length - (starts.at(-1) === text.length ? 1 : 0);
  const problem =
    component?.problem ??
    (error && { offset: error.start ?? 0, message: ts.flattenDiagnosticMessageText(error.messageText, ' ') });
  return {
    tree,
    text,
    dialect,
    typed: script.language !== 'js',
    lines,
    scriptLines: component?.lines ?? lines,
    error: problem && { line: Math.min(lineAt(starts, problem.offset), lines), message: problem.message },
    nodeCount,
    all: <T extends ts.Node>(kind: T['kind']) => (byKind[kind] ?? []) as T[],
    lineOf: (at) => lineAt(starts, typeof at === 'number' ? at : at.getStart(tree)),
    results: [],
  };
}

let analyses = 0;

/**
 * Wraps an analysis so that it runs once for a parsed file, however many stages ask for it. Nothing that points into a
 * tree may be kept in a lasting `WeakMap`: V8's quick collections take its values for live, so every tree would be
 * copied to the old generation.
 */
export function perSource<T extends object | boolean>(analyse: (source: Source) => T): (source: Source) => T {
  const place = analyses++;
  return (source) => (source.results[place] ??= analyse(source)) as T;
}
