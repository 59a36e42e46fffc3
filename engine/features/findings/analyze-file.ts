import { z } from 'zod';
import { badArgument } from '../../base/errors';
import { Cuts } from '../../toolkit/fit';
import { fileParameter, metricsSchema, unlessEmpty, warningsField } from '../../toolkit/schemas';
import { findingSchema } from './schema';
import { defineTool } from '../../toolkit/tool';
import { fileRisk, functionRisk, roundedRisk, signalsOf, functionHistories, describeSyntaxError } from '../ranking';
import { FINDING_LAYERS, findingsOf } from './settle/findings';

const MAX_ROWS = 20;

const risk = { riskScore: z.number(), riskDensity: z.number() };

export const analyzeFile = defineTool({
  name: 'analyze_file',
  title: 'Analyse one file',
  description:
    "One file's risk, its riskiest functions, and the runtime bugs that local detectors can prove in it. Use it after an edit: " +
    'it is free and nothing leaves the machine. For a review by a model use predict_failures; for compiler errors, check_types.',
  input: z.object({
    file: fileParameter,
    verbose: z.boolean().default(false).describe('Give every function with its git history, and unproven leads too.'),
  }),
  output: z.object({
    file: z.string(),
    ...risk,
    signals: z.array(z.string()),
    parseError: z
      .string()
      .optional()
      .describe('The file has a syntax error: its zero scores do not mean that it is safe.'),
    recovered: z.object(risk).optional().describe('The scores of what could be read in spite of the syntax error.'),
    metrics: metricsSchema,
    functions: z.array(
      z.object({
        name: z.string(),
        line: z.number(),
        endLine: z.number(),
        riskiestLine: z.number().optional().describe('Of <module>, the top level.'),
        ...risk,
        cyclomatic: z.number(),
        cognitive: z.number(),
        signals: z.array(z.string()),
        callback: z.literal(true).optional(),
        history: z.string().optional(),
      }),
    ),
    omittedFunctions: z.number().optional(),
    findings: z.array(findingSchema),
    omittedFindings: z.number().optional(),
    warnings: warningsField,
  }),
  async run({ file: name, verbose }, workspace, task) {
    const { snapshot, file } = workspace.locate(name);
    await snapshot.load([file], ['functions', ...FINDING_LAYERS], task);
    if (!file.summary) throw badArgument('file', `${file.path} ${file.problem}. It has no score; read it yourself.`);
    const { metrics, error } = file.summary;
    const { findings = [], problems = [] } = (await findingsOf(snapshot, [file], task)).get(file.path) ?? {};
    const reported = findings.filter(({ actionable }) => verbose || actionable);
    const histories = verbose ? (await functionHistories(workspace, snapshot, file, task)).functions : [];
    const functions = (file.facts('functions') ?? [])
      .map((facts, index) => ({ ...facts, history: histories[index]?.history, ...functionRisk(facts.metrics) }))
      .sort((a, b) => b.riskDensity - a.riskDensity || a.line - b.line);
    const cuts = new Cuts();
    const limit = verbose ? Infinity : MAX_ROWS;
    const scores = roundedRisk(fileRisk(metrics));
    return {
      file: file.path,
      ...(error ? { riskScore: 0, riskDensity: 0, parseError: describeSyntaxError(error), recovered: scores } : scores),
      signals: error ? ['not scored: a syntax error hides its risk'] : signalsOf(metrics),
      metrics,
      functions: cuts.keep('functions', functions, limit).map((row) => ({
        name: row.name,
        line: row.line,
        endLine: row.endLine,
        riskiestLine: row.riskiestLine,
        ...roundedRisk(row),
        cyclomatic: row.metrics.cyclomatic,
        cognitive: row.metrics.cognitive,
        signals: signalsOf(row.metrics),
        callback: row.callback,
        history: row.history,
      })),
      omittedFunctions: cuts.omitted?.functions,
      findings: cuts.keep('findings', reported, limit),
      omittedFindings: cuts.omitted?.findings,
      warnings: unlessEmpty([...snapshot.warnings, ...problems]),
    };
  },
});
