// npm run bench [-- NAME [ARGUMENT]...] runs test/bench/NAME.bench.ts, which may import the engine's source.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import esbuild from 'esbuild';
import { build, dist, nodeOptions } from '../../esbuild.mjs';

const [name = 'speed', ...rest] = process.argv.slice(2);
const names = fs.readdirSync(import.meta.dirname).flatMap((file) => /^(.*)\.bench\.ts$/.exec(file)?.[1] ?? []);
if (!names.includes(name)) {
  console.error(`There is no benchmark named ${name}. Choose one of: ${names.join(', ')}.`);
  process.exit(2);
}
const outfile = path.join(dist, '..', '.cache', 'bench', `${name}.cjs`);
await build();
await esbuild.build({ ...nodeOptions(), entryPoints: [`test/bench/${name}.bench.ts`], outfile });
process.exit(spawnSync(process.execPath, [outfile, ...rest], { stdio: 'inherit' }).status ?? 1);
