// Packages from npm that benchmarks measure on or beside. They are kept outside the checkout.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

export const BENCH_FOLDER = process.env.FAULTLINE_BENCH_DIR ?? path.join(os.tmpdir(), 'faultline-bench');

export const CORPUS = {
  effect: { spec: 'effect@3.22.6', source: 'src' },
  eslint: { spec: 'eslint@9.39.5', source: 'lib' },
  rxjs: { spec: 'rxjs@7.8.2', source: 'src' },
  three: { spec: 'three@0.188.0', source: 'src' },
  webpack: { spec: 'webpack@5.114.2', source: 'lib' },
};

export function once(folder: string, fill: (scratch: string) => void) {
  if (!fs.existsSync(folder)) {
    fs.mkdirSync(path.dirname(folder), { recursive: true });
    const scratch = fs.mkdtempSync(`${folder}-`);
    fill(scratch);
    fs.renameSync(scratch, folder);
  }
  return folder;
}

/** The unpacked package, without its dependencies. Nothing of it is run. */
export const unpacked = (spec: string) =>
  once(path.join(BENCH_FOLDER, 'packages', spec), (cwd) => {
    const tarball = execFileSync('npm', ['pack', '--silent', spec], { cwd, encoding: 'utf8' }).trim();
    execFileSync('tar', ['xzf', tarball, '--strip-components=1'], { cwd });
    fs.rmSync(path.join(cwd, tarball));
  });

/** One folder with the .js and .ts source of all five packages: 1.07 million lines. */
export const corpus = () =>
  once(path.join(BENCH_FOLDER, 'corpus'), (folder) => {
    const filter = (file: string) => /\.[jt]s$/.test(file) || fs.statSync(file).isDirectory();
    for (const [name, { spec, source }] of Object.entries(CORPUS)) {
      fs.cpSync(path.join(unpacked(spec), source), path.join(folder, name), { recursive: true, filter });
    }
    fs.writeFileSync(path.join(folder, 'package.json'), '{"name":"corpus","private":true}');
  });

/** Installs a peer tool with the packages it needs, and gives its node_modules folder. */
export const peer = (...specs: string[]) =>
  path.join(
    once(path.join(BENCH_FOLDER, 'peers', specs.join('+').replaceAll('/', '_')), (cwd) => {
      execFileSync('npm', ['install', '--silent', '--prefix', '.', ...specs], { cwd });
    }),
    'node_modules',
  );
