// npm run bench -- reproduce CLONES CLAIMS.json ANSWERS
// Runs reproduce_finding on each claim, with a model that replays the answers in a folder. Run it again after answering.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { reproduceFinding } from '../../engine/features/reproduce/reproduce-finding';
import { whyNotPassed } from '../../engine/features/reproduce/gate';
import { Sandbox } from '../../engine/features/reproduce/sandbox/sandbox';
import { dialectOf } from '../../engine/project/dialect';
import { Workspace } from '../../engine/store/workspace';
import { callTool } from '../../engine/toolkit/tool';
import { replayModel } from './replay';
import { checkout, cloneOf, clonesFolder } from './repositories';

interface Claim {
  repo: string;
  /** The commit that has the bug. */
  sha: string;
  path: string;
  line: number;
  claim: string;
  /** The project's own fix. A claim without one counts as false or harmless. */
  fixSha?: string;
}

const clones = clonesFolder();
const [claimsFile, answers] = process.argv.slice(3);
if (!answers)
  throw new Error('Give a JSON list of { repo, sha, path, line, claim, fixSha? }, and a folder for the answers.');
process.env.FAULTLINE_CACHE_DIR ??= path.join(os.tmpdir(), 'faultline-bench-reproduce');

async function cpuSeconds<T>(work: () => Promise<T>): Promise<[T, number]> {
  const before = process.cpuUsage();
  const value = await work();
  const { user, system } = process.cpuUsage(before);
  return [value, (user + system) / 1e6];
}

/** Why the script does not pass once the files of the project's own fix stand in, if it does not. */
async function onRealFix(workspace: Workspace, { repo, path: file, fixSha }: Claim, script: string) {
  const git = (...args: string[]) => execFileSync('git', ['-C', cloneOf(clones, repo), ...args], { encoding: 'utf8' });
  const changed = git('diff', '--name-only', '--diff-filter=d', '-z', `${fixSha}^`, fixSha)
    .split('\0')
    .filter(dialectOf);
  const texts = new Map(changed.map((name) => [name, git('show', `${fixSha}:${name}`).replaceAll('\r\n', '\n')]));
  const sandbox = new Sandbox(workspace.snapshot().withTexts(texts));
  const excusing = new Sandbox(workspace.snapshot());
  try {
    const { used } = await excusing.run({ script, part: 'trigger', file, texts: new Map() });
    const problem = async (part: 'control' | 'trigger') =>
      whyNotPassed(part, await sandbox.run({ script, part, file, texts }), used);
    return (await problem('trigger')) ?? (await problem('control'));
  } finally {
    await Promise.all([sandbox.dispose(), excusing.dispose()]);
  }
}

async function measure(claim: Claim) {
  const model = replayModel(answers);
  const workspace = new Workspace({
    roots: [await checkout(clones, claim.repo, claim.sha)],
    askEditorModel: model.ask,
  });
  const place = { file: claim.path, line: claim.line, claim: claim.claim };
  try {
    const [result, cpu] = await cpuSeconds(() =>
      callTool(reproduceFinding, { ...place, provider: 'editor', refresh: true }, workspace),
    );
    if (model.waiting.size > 0) return { claim, waiting: [...model.waiting] };
    const { script, status } = result;
    const [, scriptCpu] = script
      ? await cpuSeconds(() => callTool(reproduceFinding, { ...place, script }, workspace))
      : [];
    const realFix =
      claim.fixSha && status === 'reproduced' ? ((await onRealFix(workspace, claim, script)) ?? 'passes') : undefined;
    return { claim, result, cpu, scriptCpu, realFix };
  } catch (error) {
    return { claim, error: String(error) };
  } finally {
    await workspace.dispose();
  }
}

async function main() {
  const rows: Awaited<ReturnType<typeof measure>>[] = [];
  // Beside the folder, since whoever answers must not see the outcomes.
  const saved = `${path.resolve(answers)}.results.json`;
  const earlier: typeof rows = fs.existsSync(saved) ? JSON.parse(fs.readFileSync(saved, 'utf8')) : [];
  for (const claim of JSON.parse(fs.readFileSync(claimsFile, 'utf8')) as Claim[]) {
    const row = earlier.find((old) => old.result && isDeepStrictEqual(old.claim, claim)) ?? (await measure(claim));
    const { result, waiting, error, realFix } = row;
    const facts = result && [
      result.status,
      `fix ${result.fix?.verified ?? '-'}`,
      `reachable ${result.reachable?.answer ?? '-'}`,
      `real fix ${realFix ?? '-'}`,
    ];
    console.log(
      `${claim.repo} ${claim.path}:${claim.line}  ${error ?? facts?.join(', ') ?? `waits for ${path.basename(waiting[0])}`}`,
    );
    rows.push(row);
  }
  fs.writeFileSync(saved, JSON.stringify(rows, null, 1));

  const count = (list: typeof rows, test: (row: (typeof rows)[number]) => unknown) => list.filter(test).length;
  const summary = (list: typeof rows) => ({
    claims: list.length,
    waiting: count(list, ({ waiting }) => waiting),
    errors: count(list, ({ error }) => error),
    reproduced: count(list, ({ result }) => result?.status === 'reproduced'),
    'verified fix': count(list, ({ result }) => result?.fix?.verified),
    'of those, pass on the real fix': count(
      list,
      ({ result, realFix }) => result?.fix?.verified && realFix === 'passes',
    ),
    confirmed: count(list, ({ result }) => result?.confirmed),
  });
  console.table({
    'with a real fix': summary(rows.filter(({ claim }) => claim.fixSha)),
    without: summary(rows.filter(({ claim }) => !claim.fixSha)),
  });
  for (const [key, label] of [
    ['cpu', 'the whole call, with indexing and every attempt'],
    ['scriptCpu', 'one script on a new worker'],
  ]) {
    const times = rows.flatMap((row) => (row.result?.script ? row[key] : [])).sort((a, b) => a - b);
    if (times.length > 0)
      console.log(`CPU, ${label}: median ${times[times.length >> 1].toFixed(2)} s, most ${times.at(-1).toFixed(2)} s`);
  }
}

void main();
