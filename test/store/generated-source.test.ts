import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { EXTRACTORS } from '../../engine/hosts/workers/layers';
import type { Dialect } from '../../engine/project/dialect';
import type { Facts, Layer } from '../../engine/store/layer';
import { unpack } from '../../engine/store/parse-job';
import { ParserPool } from '../../engine/store/parser-pool';
import { generatedSource } from '../support/source-grammar';

// For a long run with new inputs: FUZZ_SEED=7 FUZZ_RUNS=3000
const { FUZZ_SEED = '13', FUZZ_RUNS = '60' } = process.env;
const layers = Object.keys(EXTRACTORS) as Layer[];

test('every layer is computed for generated source, within a small heap', { timeout: 0 }, async () => {
  const pool = new ParserPool({ heapMb: 256, timeoutMs: () => 20_000 });
  onTestFinished(() => pool.dispose());
  const dialects = fc.constantFrom<Dialect>('tsx', 'js', 'ts', 'vue', 'svelte');
  const analysable = fc.asyncProperty(generatedSource, dialects, async (code, dialect) => {
    const text = dialect === 'vue' || dialect === 'svelte' ? `<script lang="ts">${code}</script><C />` : code;
    const result = await pool.parse({ text, dialect, layers });
    if (result.failure !== undefined) throw new Error(result.failure);
    expect(result.provisional).toBeUndefined();
    expect(
      layers
        .filter((layer) => !(result.layers[layer] instanceof Uint8Array))
        .map((layer) => [layer, result.layers[layer]]),
    ).toEqual([]);
    const claims = unpack(result.layers.claims as Uint8Array) as Facts<'claims'>;
    expect(claims.failures).toBeUndefined();
  });
  await fc.assert(analysable, { seed: Number(FUZZ_SEED), numRuns: Number(FUZZ_RUNS), endOnFailure: true });
});
