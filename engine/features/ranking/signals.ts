import { plural } from '../../base/plural';
import type { FileHistory } from '../../git/file-history';
import { TOP_LEVEL } from '../../syntax/function-facts';
import { LONG_FUNCTION_LINES, type FunctionFacts, type Metrics } from '../../syntax/metrics';

const MAX_SIGNALS = 4;

/** What stands behind a score, in plain words, weightiest first. A history takes the place of the two weakest. */
export function signalsOf(metrics: Metrics, history?: string): string[] {
  const structural = structuralSignals(metrics);
  return history === undefined ? structural : [history, ...structural.slice(0, MAX_SIGNALS - 2)];
}

/** A few words for a narrow row. With `history`, for an order by priority, they tell of the last year if it had commits. */
export function shortReason({ cognitive, asyncBoundaries, mutations, lines }: Metrics, history?: FileHistory): string {
  if (history?.recentCommits) {
    const fixes = history.recentFixes > 0 ? `${plural(history.recentFixes, 'fix', 'fixes')} in ` : '';
    return fixes + plural(history.recentCommits, 'commit');
  }
  const most = Math.max(cognitive, asyncBoundaries, mutations / 2);
  if (most === 0) return 'no logic';
  const signal =
    most === cognitive
      ? `complexity ${cognitive}`
      : most === asyncBoundaries
        ? plural(asyncBoundaries, 'async step')
        : plural(mutations, 'mutation');
  return `${signal} in ${plural(lines, 'line')}`;
}

/** A function's name for people. Replies keep `<module>`. */
export const shownName = (name: string): string => (name === TOP_LEVEL.name ? 'top level' : name);

/** The name to show and the line to open. */
export function shownAs({ name, line, riskiestLine }: Pick<FunctionFacts, 'name' | 'line' | 'riskiestLine'>): {
  name: string;
  line: number;
} {
  return { name: shownName(name), line: riskiestLine ?? line };
}

function structuralSignals(metrics: Metrics): string[] {
  const { cognitive, asyncBoundaries, mutations, imports, maxNesting, nestedLoops, longFunctions, functions, lines } =
    metrics;
  if (cognitive + asyncBoundaries + mutations === 0) return [];
  const long =
    functions === 1
      ? plural(lines, 'line') + ' long'
      : `${plural(longFunctions, 'function')} over ${LONG_FUNCTION_LINES} lines`;
  // The first four drive the score and carry its weights. The rest only say what makes the complexity.
  const weighted: [weight: number, text: string][] = [
    [cognitive, `cognitive complexity ${cognitive}`],
    [asyncBoundaries, plural(asyncBoundaries, 'async boundary', 'async boundaries')],
    [mutations / 2, plural(mutations, 'mutation')],
    [imports > 4 ? imports : 0, plural(imports, 'import')],
    [maxNesting > 3 ? cognitive / 2 : 0, `nested ${maxNesting} deep`],
    [Math.min(nestedLoops * 4, cognitive / 2), plural(nestedLoops, 'nested loop')],
    [Math.min(longFunctions * 3, cognitive / 2), long],
  ];
  return weighted
    .filter(([weight]) => weight > 0)
    .sort(([a], [b]) => b - a)
    .slice(0, MAX_SIGNALS)
    .map(([, text]) => text);
}
