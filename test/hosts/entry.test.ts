import { build } from 'esbuild';
import { expect, test } from 'vitest';

test("the public entry loads neither the index nor a heavy package on the extension host's thread", async () => {
  const { metafile } = await build({
    entryPoints: ['engine/index.ts'],
    bundle: true,
    platform: 'node',
    packages: 'external',
    write: false,
    metafile: true,
  });
  const loaded = Object.entries(metafile.inputs).flatMap(([file, { imports }]) => [
    file,
    ...imports.map(({ path }) => path),
  ]);
  expect(loaded).toContain('engine/hosts/thread/client.ts');
  expect(loaded.filter((name) => /^(?:typescript|zod|engine\/(?:store|syntax|semantics)\/)/.test(name))).toEqual([]);
});
