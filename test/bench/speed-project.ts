// The project that the speed benchmark works on, and the processes that it times there.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { digest } from '../../engine/base/storage';
import { BENCH_FOLDER, corpus, once, peer } from './packages';
import { timeProcess } from './timing';

export type Measured = ReturnType<typeof timeProcess>;

const PEER_ENV = {
  FALLOW_TELEMETRY_DISABLED: '1',
  FALLOW_TELEMETRY: 'off',
  FALLOW_UPDATE_CHECK: 'off',
  DO_NOT_TRACK: '1',
};

export const CACHES = path.join(BENCH_FOLDER, 'speed-cache');

/** A provider path without any program in it, so that no run can reach a model. */
export const cacheEnv = (name: string): Record<'FAULTLINE_CACHE_DIR' | 'FAULTLINE_PROVIDER_PATH', string> => ({
  FAULTLINE_CACHE_DIR: path.join(CACHES, name),
  FAULTLINE_PROVIDER_PATH: path.join(CACHES, 'no-providers'),
});

export const sourceFiles = (folder: string): string[] =>
  fs
    .readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((file) => /\.[jt]s$/.test(file) && fs.statSync(path.join(folder, file)).isFile())
    .sort();

export class Project {
  /** The files a quarter, half and three quarters of the way through, by path. */
  readonly sample: [string, string, string];
  private edits = 0;

  constructor(readonly root: string) {
    const files = sourceFiles(root);
    const at = (share: number): string => files[Math.floor(files.length * share)] ?? '';
    this.sample = [at(0.25), at(0.5), at(0.75)];
  }

  /** A repository of its own with the corpus, or with one package of it. */
  static of(part = ''): Project {
    const git = (cwd: string, ...args: string[]): unknown =>
      execFileSync('git', ['-c', 'user.name=Bench', '-c', 'user.email=bench@example.com', ...args], { cwd });
    const root = once(path.join(BENCH_FOLDER, `speed-${part || 'all'}`), (folder) => {
      fs.cpSync(path.join(corpus(), part), folder, { recursive: true });
      git(folder, 'init', '-q');
      git(folder, 'add', '.');
      git(folder, 'commit', '-qm', 'Add the corpus');
    });
    git(root, 'checkout', '-q', '.');
    return new Project(root);
  }

  /** A comment at the end makes each copy's content its own, so that the cache cannot answer one from another. */
  static tenfold(part = ''): Project {
    const root = once(path.join(BENCH_FOLDER, `speed-${part || 'all'}-tenfold`), (folder) => {
      for (let copy = 0; copy < 10; copy++) {
        const to = path.join(folder, `copy${copy}`);
        fs.cpSync(path.join(corpus(), part), to, { recursive: true });
        for (const file of sourceFiles(to)) fs.appendFileSync(path.join(to, file), `\n// copy ${copy}\n`);
      }
    });
    return new Project(root);
  }

  /** Adds a new function to each file for as long as the work takes. `start` is written before it. */
  async edited<Result>(files: readonly string[], work: () => Result | Promise<Result>, start = ''): Promise<Result> {
    const texts = files.map(
      (file) => [path.join(this.root, file), fs.readFileSync(path.join(this.root, file))] as const,
    );
    for (const [file] of texts)
      fs.appendFileSync(file, `\n${start}function edit${this.edits++}(a) {\n  return a + 1;\n}\n`);
    try {
      return await work();
    } finally {
      for (const [file, text] of texts) fs.writeFileSync(file, text);
    }
  }

  /** Each build and command has a cache of its own. */
  run(cli: string, args: string[]): Measured {
    const flags = args.includes('--print-prompt') ? [] : ['--json'];
    const statuses = args[0] === 'check' ? [0, 1] : [0];
    return timeProcess(this.root, [process.execPath, cli, ...args, ...flags], this.envFor(cli, args), statuses);
  }

  cold(cli: string, args: string[]): Measured {
    fs.rmSync(this.envFor(cli, args).FAULTLINE_CACHE_DIR, { recursive: true, force: true });
    return this.run(cli, args);
  }

  /** With an edit to these files since the run before. */
  cached(cli: string, args: string[], files: string[] = []): Promise<Measured> {
    this.run(cli, args);
    return this.edited(files, () => this.run(cli, args));
  }

  fallow(...flags: string[]): Measured {
    const command = [path.join(peer('fallow@3.54.0'), '.bin/fallow'), 'health', '--complexity', '--format', 'json'];
    const run = timeProcess(this.root, [...command, '--quiet', ...flags], PEER_ENV, [0, 1]);
    const { summary } = JSON.parse(run.stdout) as { summary: { files_analyzed: number } };
    assert.ok(summary.files_analyzed > sourceFiles(this.root).length * 0.95);
    return run;
  }

  cruiser(): Measured {
    const bin = path.join(peer('dependency-cruiser@18.9.1', 'typescript@6.0.3'), '.bin/depcruise');
    return timeProcess(this.root, [bin, '--no-config', '--output-type', 'json', '--ts-pre-compilation-deps', '.']);
  }

  private envFor(cli: string, args: string[]): ReturnType<typeof cacheEnv> {
    return cacheEnv(digest(cli, this.root, ...args));
  }
}
