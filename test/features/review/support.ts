import { reviewChanges } from '../../../engine/features/review/review-changes';
import { callTool } from '../../../engine/toolkit/tool';
import { commitAll, writeFiles } from '../../support/project';
import { reviewProject } from '../predict/scripted-model';

export const SHOP = {
  'package.json': '{ "type": "module" }',
  'src/tax.js': 'export function rateFor(country) {\n  return RATES[country];\n}\nconst RATES = { fr: 0.2 };\n',
  'src/price.js': 'export function price(item) {\n  const net = item.net;\n  return net;\n}\n',
  'src/cart.js':
    "import { price } from './price.js';\nexport function total(items) {\n  return price(items[0]) * 2;\n}\n",
};

export const TAXED = {
  'src/price.js':
    "import { rateFor } from './tax.js';\nexport function price(item) {\n  const net = item.net;\n  return net * (1 + rateFor(item.country));\n}\n",
};

export const finding = (fields = {}) => ({
  file: 'src/price.js',
  line: 4,
  quote: 'return net * (1 + rateFor(item.country));',
  pattern: 'logic_error',
  reason: 'An unknown country gives NaN.',
  score: 0.8,
  introduced: true,
  alsoAt: [],
  ...fields,
});

export const answer = (findings = [], lookups = []) => JSON.stringify({ findings, lookups });

/** A repository with an uncommitted change, and a model that gives these replies in turn, the last one for ever. */
export function changed(before, after, ...replies) {
  const project = reviewProject(before, (request, signal) => {
    const reply = replies[Math.min(project.model.requests.length, replies.length) - 1] ?? answer();
    return typeof reply === 'function' ? reply(request, signal) : reply;
  });
  commitAll(project.root, 'Start');
  writeFiles(project.root, after);
  const review = async (input = {}, task = {}): Promise<any> => {
    const given = await callTool(reviewChanges, { provider: 'editor', ...input }, project.workspace, task);
    return reviewChanges.output.strict().parse(JSON.parse(JSON.stringify(given)));
  };
  const prompts = (): string[] => project.model.requests.map(({ prompt }) => prompt);
  return { ...project, review, prompts };
}
