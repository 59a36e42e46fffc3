import { afterAll } from 'vitest';
import { predictFailures } from '../../../engine/features/predict/predict-failures';
import { Workspace } from '../../../engine/store/workspace';
import { callTool } from '../../../engine/toolkit/tool';
import { makeProject } from '../../support/project';

export const CLEAN = JSON.stringify({ findings: [], checked: ['null_reference'] });

/** No detector has anything to say about it. */
export const PRICE = 'export function price(item) {\n  const tax = item.tax;\n  return item.net * tax.rate;\n}\n';

/** The detectors prove a defect on line 2. */
export const MISSPELLED = 'export function total(order) {\n  return ordre.sum;\n}\n';

export const claim = (fields = {}) => ({
  pattern: 'null_reference',
  line: 3,
  quote: 'return item.net * tax.rate;',
  reason: 'tax can be missing.',
  score: 0.8,
  ...fields,
});

export const answer = (...findings) => JSON.stringify({ findings, checked: ['null_reference', 'logic_error'] });

let ask;
let shared: Workspace | undefined;
afterAll(() => shared?.dispose());

/** A project, and a model that says what it is told to. It stands in as the editor's, so no process is started. */
export function reviewProject(files, reply: string | ((request, signal) => string | Promise<string>) = CLEAN) {
  const root = makeProject(files);
  process.env.FAULTLINE_CACHE_DIR = makeProject();
  const model = { reply, requests: [] };
  ask = async (request, signal) => {
    model.requests.push(request);
    const text = typeof model.reply === 'string' ? model.reply : await model.reply(request, signal);
    return { text, model: request.model ?? 'scripted' };
  };
  const workspace = (shared ??= new Workspace({ roots: [], askEditorModel: (...args) => ask(...args) }));
  workspace.setRoots([root]);
  workspace.trusted = true;
  const predict = async (input, task = {}): Promise<any> => {
    const given = await callTool(predictFailures, { provider: 'editor', ...input }, workspace, task);
    const reply = JSON.parse(JSON.stringify(given));
    predictFailures.output.strict().parse(reply);
    return reply;
  };
  /** What the model is sent for this request. */
  const promptFor = async (input): Promise<string> => {
    await predict({ ...input, refresh: true });
    return model.requests.at(-1).prompt;
  };
  return { root, workspace, model, predict, promptFor };
}

/** The part of a prompt under one heading. */
export const sectionOf = (prompt: string, title: string) =>
  prompt.split(/^# /m).find((part) => part.startsWith(title)) ?? '';

/** The line numbers that a listing shows. */
export const numbersIn = (text: string) => [...text.matchAll(/^(\d+)\|/gm)].map(([, line]) => Number(line));
