// What the speed benchmark measures in an engine that keeps running.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import ts from 'typescript';
import { bundledFile } from '../../engine/base/build';
import { FINDING_LAYERS, findingsOf } from '../../engine/features/findings';
import { Workspace } from '../../engine/store/workspace';
import { cacheEnv, sourceFiles, type Project } from './speed-project';
import { median, timeCall } from './timing';

const CALLS = 30;
const EDITED_LINES = 2000;
const EDITS = 2000;
const EDITS_PER_SAMPLE = 50;

type Ask = (name: string, input: Record<string, unknown>) => Promise<void>;

async function withServer<Result>(root: string, work: (ask: Ask, pid: number) => Promise<Result>): Promise<Result> {
  const client = new Client({ name: 'bench', version: '0' });
  const args = [bundledFile('cli.js'), 'mcp', '--root', root];
  const transport = new StdioClientTransport({ command: process.execPath, args, env: cacheEnv('server') });
  await client.connect(transport);
  const ask: Ask = async (name, input) =>
    assert.ok(!(await client.callTool({ name, arguments: input }, undefined, { timeout: 600_000 })).isError);
  return work(ask, transport.pid ?? 0).finally(() => client.close());
}

/** The median seconds of each tool, once it has been asked. */
export const timeServer = ({ root, sample }: Project, symbol: string): Promise<Record<string, number>> =>
  withServer(root, async (ask) => {
    const calls = { scan_project: {}, map_dependencies: { file: sample[1] }, dependencies: { symbol } };
    const medians: Record<string, number> = {};
    for (const [name, input] of Object.entries(calls)) {
      await ask(name, input);
      const times = [];
      for (let i = 0; i < CALLS; i++) times.push(await timeCall(() => ask(name, input)));
      medians[name] = median(times);
    }
    return medians;
  });

/** A server's median resident megabytes in each quarter of a run of edits. Each is analysed, and some are linked. */
export const memoryOverEdits = (project: Project, symbol: string): Promise<number[]> =>
  withServer(project.root, async (ask, pid) => {
    const samples: number[] = [];
    for (let edit = 0; edit < EDITS; edit++) {
      const file = project.sample[edit % project.sample.length] ?? '';
      await project.edited([file], async () => {
        await ask('analyze_file', { file });
        if (edit % EDITS_PER_SAMPLE > 0) return;
        await ask('dependencies', { symbol });
        samples.push(Number(execFileSync('ps', ['-o', 'rss=', '-p', String(pid)], { encoding: 'utf8' })) / 1024);
      });
    }
    const quarter = samples.length / 4;
    return [0, 1, 2, 3].map((index) => median(samples.slice(index * quarter, (index + 1) * quarter)));
  });

/** What the editor does on a keystroke, and the parse alone, on the five files nearest to 2,000 lines. */
export async function timeKeystroke({ root }: Project): Promise<{ edit: number; parse: number }> {
  const files = sourceFiles(root).map((name) => {
    const text = fs.readFileSync(path.join(root, name), 'utf8');
    return { name, text, distance: Math.abs(text.split('\n').length - EDITED_LINES) };
  });
  Object.assign(process.env, cacheEnv('keystroke'));
  const workspace = new Workspace({ roots: [root] });
  const total = { edit: 0, parse: 0 };
  for (const { name, text } of files.sort((a, b) => a.distance - b.distance).slice(0, 5)) {
    const edits = [];
    const parses = [];
    for (let i = 0; i < CALLS; i++) {
      const edited = `${text}\nconst edit${i} = ${i};\n`;
      const options = { languageVersion: ts.ScriptTarget.Latest, jsDocParsingMode: ts.JSDocParsingMode.ParseNone };
      parses.push(await timeCall(() => ts.createSourceFile(name, edited, options)));
      edits.push(
        await timeCall(async () => {
          workspace.setOverlay(path.join(root, name), edited);
          const { snapshot, file } = workspace.locate(name, undefined, { reuseListing: true });
          await snapshot.load([file], ['functions', ...FINDING_LAYERS]);
          await findingsOf(snapshot, [file]);
        }),
      );
    }
    workspace.setOverlay(path.join(root, name), undefined);
    total.edit += median(edits) / 5;
    total.parse += median(parses) / 5;
  }
  await workspace.dispose();
  return total;
}
