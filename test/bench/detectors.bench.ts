// npm run bench -- detectors CLONES [bugs] [peers] [noise] [--cases FILE] [--list FILE]
// --cases names other bugs, such as data/keyword-fixes.json. With no part named, all three run. --list writes every finding on the snapshots as JSON.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { DETECTORS } from '../../engine/features/findings/catalog';
import { bugCases, reportsOfBug, sourceTree, type Reported } from './bug-cases';
import { faultline, oxlint, tsc, workspace } from './detector-runs';
import { checkout, clonesFolder, rankingLabels } from './repositories';

const clones = clonesFolder();
const args = process.argv.slice(3);
const option = (name: string) => (args.includes(name) ? args[args.indexOf(name) + 1] : undefined);
const parts = args.filter((arg) => ['bugs', 'peers', 'noise'].includes(arg));
const runs = (part: string) => parts.length === 0 || parts.includes(part);
const labels = JSON.parse(fs.readFileSync('test/bench/data/detector-labels.json', 'utf8'));
const rate = (count: number, lines: number) => Number(((1000 * count) / lines).toFixed(3));

const SAMPLE_SIZE = 50;

async function hitsOf(tool: string, run: (root: string, file: string) => Promise<Reported[]> | Reported[]) {
  const result = { hits: [] as any[][], reports: 0, lines: 0 };
  for (const bug of bugCases(option('--cases'))) {
    const [buggy, fixed] = [bug.buggySha, bug.fixSha].map((commit) => sourceTree(clones, bug.repo, commit));
    const before = await run(buggy, bug.path);
    result.reports += before.length;
    result.lines += fs.readFileSync(path.join(buggy, bug.path), 'utf8').split('\n').length;
    if (reportsOfBug(bug, before, []).length === 0) continue;
    const gone = reportsOfBug(bug, before, await run(fixed, bug.path));
    const hits = gone.filter(({ rule }) => !labels.aboutSomethingElse.includes(`${bug.id} ${rule}`));
    if (hits[0])
      console.log(
        `${tool}  ${bug.id}  ${hits[0].rule}${(hits[0] as any).actionable ? ' (firm)' : ''}: ${hits[0].message.slice(0, 150)}`,
      );
    if (hits[0]) result.hits.push(hits);
  }
  return result;
}

async function bugs() {
  const table = {};
  const row = (hits: number, { reports, lines }) => ({ hits, 'reports per 1,000 lines': rate(reports, lines) });
  if (runs('bugs')) {
    let firmReports = 0;
    const all = await hitsOf('faultline', async (root, file) => {
      const { reports } = await faultline(root, file);
      if (buggyRoots.has(`${root} ${file}`)) firmReports += reports.filter(({ actionable }) => actionable).length;
      return reports;
    });
    const firm = all.hits.filter((hits) => hits.some(({ actionable }) => actionable));
    table['Faultline, firm'] = row(firm.length, { ...all, reports: firmReports });
    table['Faultline, with leads'] = row(all.hits.length, all);
  }
  for (const [name, run] of runs('peers') ? Object.entries({ oxlint, tsc }) : []) {
    const result = await hitsOf(name, (root, file) => run(path.join(root, file)));
    table[name] = row(result.hits.length, result);
  }
  console.log(`\nOf ${bugCases(option('--cases')).length} bugs:`);
  console.table(table);
}

const buggyRoots = new Set(
  runs('bugs')
    ? bugCases(option('--cases')).map((bug) => `${sourceTree(clones, bug.repo, bug.buggySha)} ${bug.path}`)
    : [],
);

async function noise() {
  const all = [];
  const table = {};
  let lines = 0;
  const row = (reports: any[], over: number) => {
    const firm = reports.filter(({ actionable }) => actionable).length;
    return {
      firm,
      leads: reports.length - firm,
      'firm per 1,000': rate(firm, over),
      'leads per 1,000': rate(reports.length - firm, over),
    };
  };
  for (const { repo, snapshot } of rankingLabels()) {
    const root = checkout(clones, repo, snapshot);
    const result = await faultline(root);
    for (const problem of result.problems) console.log(`${repo}: ${problem}`);
    all.push(...result.reports.map((report) => ({ ...report, repo, root })));
    table[repo] = { lines: result.lines, ...row(result.reports, result.lines) };
    lines += result.lines;
  }
  console.table({ ...table, all: { lines, ...row(all, lines) } });
  console.table(
    Object.fromEntries(
      DETECTORS.map(({ name }) => [
        name,
        row(
          all.filter(({ rule }) => rule === name),
          lines,
        ),
      ]),
    ),
  );

  // Ordering by a hash draws at random, and keeps most of the sample when the detectors change.
  const keyOf = ({ repo, file, line, rule }) => `${repo} ${file}:${line} ${rule}`;
  const hash = (key: string) => createHash('sha1').update(key).digest('hex');
  const keys = [...new Set(all.filter(({ actionable }) => actionable).map(keyOf))];
  const sample = keys.sort((a, b) => hash(a).localeCompare(hash(b))).slice(0, SAMPLE_SIZE);
  const counts = { defect: 0, contradiction: 0, harmless: 0, unread: 0 };
  for (const key of sample) counts[labels.readings[key]?.[0] ?? 'unread']++;
  console.log(`${sample.length} of the ${keys.length} firm findings, model-labelled:`, counts);
  if (option('--list'))
    fs.writeFileSync(
      option('--list'),
      JSON.stringify(all.map((it) => ({ ...it, sampled: sample.includes(keyOf(it)) }))),
    );
}

async function main() {
  if (runs('bugs') || runs('peers')) await bugs();
  if (runs('noise')) await noise();
  await workspace.dispose();
}

void main();
