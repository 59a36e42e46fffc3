// npm run bench -- detectors CLONES [bugs] [peers] [noise] [--cases FILE] [--peer CLI] [--only TEXT] [--list FILE]
// bugs scores the detectors on labelled fixes, and peers adds tsc and typescript-eslint. With no part named, all three run.
// --cases names other fixes, such as data/fixes-learn.json, and --only keeps those whose id has the text. --peer is the
// cli.js of another build. --list writes every finding on the snapshots as JSON.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { DETECTORS } from '../../engine/features/findings/catalog';
import { bugCases, reportsOfBug, sourceTree, type Reported } from './bug-cases';
import { faultline, peerBuild, tsc, typescriptEslint, workspace } from './detector-runs';
import { checkout, clonesFolder, rankingLabels } from './repositories';

const clones = clonesFolder();
const args = process.argv.slice(3);
const option = (name: string) => (args.includes(name) ? args[args.indexOf(name) + 1] : undefined);
const parts = args.filter((arg) => ['bugs', 'peers', 'noise'].includes(arg));
const runs = (part: string) => parts.length === 0 || parts.includes(part);
const labels = JSON.parse(fs.readFileSync('test/bench/data/detector-labels.json', 'utf8'));
const rate = (count: number, lines: number) => Number(((1000 * count) / lines).toFixed(3));

const SAMPLE_SIZE = 50;

type Run = (root: string, file: string) => Promise<Reported[]> | Reported[];

/** Each tool reads the buggy file and what that needs. It reads the fixed file only if it reported near the bug. */
async function bugs() {
  const tools: Record<string, Run> = {
    ...(runs('bugs') && { Faultline: async (root, file) => (await faultline(root, file)).reports }),
    ...(option('--peer') && { 'Peer build': (root, file) => peerBuild(path.resolve(option('--peer')), root, file) }),
    ...(runs('peers') && { tsc, 'typescript-eslint': typescriptEslint }),
  };
  const cases = bugCases(option('--cases')).filter(({ id }) => id.includes(option('--only') ?? ''));
  const rows: Record<string, { hits: number; reports: number }> = {};
  let lines = 0;
  for (const bug of cases) {
    const buggy = sourceTree(clones, bug.repo, bug.buggySha);
    lines += fs.readFileSync(path.join(buggy, bug.path), 'utf8').split('\n').length;
    for (const [tool, run] of Object.entries(tools)) {
      const before = await run(buggy, bug.path);
      const isNear = reportsOfBug(bug, before, []).length > 0;
      const after = isNear ? await run(sourceTree(clones, bug.repo, bug.fixSha), bug.path) : [];
      const hits = reportsOfBug(bug, before, after).filter(
        ({ rule }) => !labels.aboutSomethingElse.includes(`${bug.id} ${rule}`),
      );
      for (const { rule, actionable, message } of hits.slice(0, 1))
        console.log(`${tool}  ${bug.id}  ${rule}${actionable ? ' (firm)' : ''}: ${message.slice(0, 150)}`);
      const count = (name: string, counts: (report: Reported) => boolean) => {
        const row = (rows[name] ??= { hits: 0, reports: 0 });
        row.hits += Number(hits.some(counts));
        row.reports += before.filter(counts).length;
      };
      const hasTiers = run !== tsc && run !== typescriptEslint;
      if (hasTiers) count(`${tool}, firm`, ({ actionable }) => actionable);
      count(hasTiers ? `${tool}, with leads` : tool, () => true);
    }
  }
  console.log(`\nOf ${cases.length} bugs, in files of ${lines} lines, with no packages installed:`);
  const table = Object.entries(rows).map(([name, { hits, reports }]) => [
    name,
    { hits, '%': Number(((100 * hits) / cases.length).toFixed(1)), 'reports per 1,000 lines': rate(reports, lines) },
  ]);
  console.table(Object.fromEntries(table));
}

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
