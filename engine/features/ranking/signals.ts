import { plural } from '../../base/plural';
import { LONG_FUNCTION_LINES, type Metrics } from '../../syntax/metrics';

const MAX_SIGNALS = 4;

/** What stands behind a score, in plain words, weightiest first. A history takes the place of the two weakest. */
export function signalsOf(metrics: Metrics, history?: string): string[] {
  const structural = structuralSignals(metrics);
  return history === undefined ? structural : [history, ...structural.slice(0, MAX_SIGNALS - 2)];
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
