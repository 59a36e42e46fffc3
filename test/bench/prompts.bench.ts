// npm run bench -- prompts CLONES: builds the prompts for the riskiest and longest files of ten projects, checks every
// budget, and says what they hold. No model is asked.
import { contextBudget, CONTEXT_LIMITS } from '../../engine/features/predict/context/context';
import { MAX_SOURCE_CHARACTERS } from '../../engine/features/predict/context/slice';
import { planReview } from '../../engine/features/predict/plan';
import { scanProject } from '../../engine/features/ranking/scan-project';
import { Workspace } from '../../engine/store/workspace';
import { callTool } from '../../engine/toolkit/tool';
import { checkout, clonesFolder, rankingLabels } from './repositories';

const FILES_PER_ORDER = 20;

// No CLI is looked for, let alone started.
process.env.FAULTLINE_PROVIDER_PATH = '';

const sum = (numbers: number[]) => numbers.reduce((a, b) => a + b, 0);
const median = (numbers: number[]) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];

function measure({ subject, question: { material, text, truncated } }) {
  const { definitions, callSites, leads, omitted } = material.context;
  const context = sum([...definitions, ...callSites].map(({ listing }) => listing.length)) + leads.join('').length;
  const source = sum([...material.slice.sent].map((line) => material.lines[line - 1].length + 1));
  const overBudget =
    source > MAX_SOURCE_CHARACTERS ||
    context > contextBudget(subject.text.length) ||
    definitions.length > CONTEXT_LIMITS.definitions ||
    callSites.length > CONTEXT_LIMITS.callSites ||
    definitions.some(({ listing }) => listing.length > CONTEXT_LIMITS.definitionCharacters);
  const characters = text.length;
  return { characters, definitions: definitions.length, omitted, calls: callSites.length, truncated, overBudget };
}

function summary(rows: ReturnType<typeof measure>[]) {
  const count = (field: string) => rows.filter((row) => row[field]).length;
  return {
    files: rows.length,
    'with definitions': count('definitions'),
    'with call sites': count('calls'),
    'definitions sent': sum(rows.map((row) => row.definitions)),
    'left out': sum(rows.map((row) => row.omitted)),
    sliced: count('truncated'),
    'median characters': median(rows.map((row) => row.characters)),
    most: Math.max(...rows.map((row) => row.characters)),
    'over budget': count('overBudget'),
  };
}

async function main() {
  const clones = clonesFolder();
  const workspace = new Workspace({ roots: [] });
  const rows: Record<string, ReturnType<typeof measure>[]> = {};
  for (const { repo, snapshot } of rankingLabels()) {
    workspace.setRoots([checkout(clones, repo, snapshot)]);
    const files: string[] = [];
    for (const orderBy of ['riskDensity', 'riskScore'] as const) {
      const ranking = await callTool(scanProject, { orderBy, limit: FILES_PER_ORDER }, workspace);
      files.push(...ranking.files.map(({ file }) => file));
    }
    const { items, failures } = await planReview(workspace, { files, calleeContext: true, multi: false }, {}, true);
    if (failures.length > 0) throw new Error(JSON.stringify(failures));
    rows[repo] = items.map(measure);
  }
  rows.all = Object.values(rows).flat();
  console.table(Object.fromEntries(Object.entries(rows).map(([repo, own]) => [repo, summary(own)])));
  await workspace.dispose();
  if (rows.all.some(({ overBudget }) => overBudget)) process.exitCode = 1;
}

void main();
