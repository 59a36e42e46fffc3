import { plural } from '../../base/plural';
import { defineCommand } from '../../toolkit/command';
import { color, plain, scoreColumn, sections, table, warningLines } from '../../toolkit/terminal';
import { shownAs } from '../ranking';
import { analyzeFile } from './analyze-file';
import { renderFindings } from './render';

export const analyzeCommand = defineCommand({
  name: 'analyze',
  summary: "Show one file's risk, riskiest functions and local findings",
  tool: analyzeFile,
  argument: { syntax: '<FILE>', parameter: 'file' },
  examples: ['analyze src/orders.ts', 'analyze src/orders.ts --verbose'],
  render({
    file,
    riskDensity,
    riskScore,
    signals,
    parseError,
    metrics,
    functions,
    omittedFunctions,
    findings,
    omittedFindings,
    warnings,
  }) {
    const scores = `density ${riskDensity.toFixed(2)}, score ${riskScore.toFixed(2)}, ${plural(metrics.lines, 'line')}`;
    const verdict = parseError
      ? `${color.yellow('not scored.')} ${plain(parseError)}\nWhat follows is from the part that could be read.`
      : `${scores}\n${color.dim(signals.join(', '))}`;
    return sections(
      `${color.bold(plain(file))}: ${verdict}`.trimEnd(),
      functions.length > 0 &&
        table(functions, [
          scoreColumn('Density', (row) => row.riskDensity),
          { title: 'Line', value: (row) => shownAs(row).line, right: true },
          { title: 'Function', value: (row) => shownAs(row).name },
          { title: 'Why', value: (row) => [...row.signals, row.history].filter(Boolean).join(', '), paint: color.dim },
        ]),
      omittedFunctions !== undefined &&
        `${plural(omittedFunctions, 'calmer function')} not shown; --verbose lists all.`,
      ...renderFindings(findings.map((finding) => ({ file, ...finding }))),
      omittedFindings !== undefined && `${plural(omittedFindings, 'more finding')} not shown; --verbose lists all.`,
      findings.length === 0 && !parseError && 'The local detectors found nothing.',
      warningLines(warnings),
    );
  },
});
