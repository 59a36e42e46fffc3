// npm run bench -- ranking-signals CLONES: whether another signal would improve `priority`. Each model is fitted on
// nine repositories and scored on the tenth, in turn.
import { Workspace } from '../../engine/store/workspace';
import { expected, fit, type Sample } from './ranking/fit';
import { meanScores, MEASURES, printTable, scoreUnits } from './ranking/scoring';
import { samplesOf } from './ranking/signals';
import { checkout, clonesFolder, rankingLabels } from './repositories';

const BASE = ['lines', 'cognitive', 'commits', 'fixes'];
const FILE_COST = 300;

const CANDIDATES = {
  'Files it changes with': ['partners'],
  'Fixes in those files': ['partnerFixes'],
  'Fixes in its folder': ['folderFixes'],
  'Fixes in its imports and importers': ['linkedFixes'],
  'Lines changed in the last year': ['changedLines'],
  'Number of authors': ['authors'],
  'Commits in the last 90 days': ['lastQuarter'],
  'No test within three imports': ['untested'],
  'Local findings and leads': ['findings'],
};

function leaveOneOut(repositories: Sample[][], names: string[], fileCost = FILE_COST) {
  return meanScores(
    repositories.map((heldOut) => {
      const weights = fit(
        repositories.filter((samples) => samples !== heldOut),
        names,
      );
      const priority = (sample: Sample) => expected(sample, names, weights) / (sample.lines + fileCost);
      return scoreUnits(heldOut.toSorted((a, b) => priority(b) - priority(a)));
    }),
  );
}

async function main() {
  const clones = clonesFolder();
  const workspace = new Workspace({ roots: [] });
  const repositories: Sample[][] = [];
  for (const { repo, snapshot, files } of rankingLabels())
    repositories.push(await samplesOf(workspace.snapshot(checkout(clones, repo, snapshot)), files));
  await workspace.dispose();

  const row = (name: string, names: string[], fileCost?: number) => [
    name,
    ...Object.values(leaveOneOut(repositories, names, fileCost)),
  ];
  printTable(
    ['Model', ...Object.values(MEASURES)],
    [
      row('Lines, complexity, commits, fixes', BASE),
      ...Object.entries(CANDIDATES).map(([name, added]) => row(`+ ${name}`, [...BASE, ...added])),
      row('+ All of these', [...BASE, ...Object.values(CANDIDATES).flat()]),
      ...[100, 30].map((cost) => row(`A file costs ${cost} lines to open`, BASE, cost)),
    ],
  );
  const exponents = fit(repositories, BASE).map((weight, i) => `${BASE[i]} ${weight.toFixed(2)}`);
  console.log(`Exponents fitted on all ten: ${exponents.join(', ')}.`);
}

void main();
