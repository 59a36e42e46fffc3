// Each file here is derived from the detectors' declarations. `npm run docs` writes those that are stale.
import fs from 'node:fs';
import path from 'node:path';
import { format } from 'prettier';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { BROKEN_USE, RETIRED_DETECTORS } from '../../../engine/features/findings/catalog';
import { ALL_DETECTORS } from '../../../engine/features/findings/detectors';
import { detectorSwitch, settingsSchema } from '../../../engine/project/settings';

const inRoot = (file: string) => path.join(import.meta.dirname, '../../..', file);
const formatted = (text: string, parser: string) => format(text, { parser, printWidth: 120, singleQuote: true });

const TOPICS = {
  null_reference: 'Missing values',
  undefined_name: 'Names and types',
  type_mismatch: 'Names and types',
  async_misuse: 'Promises and races',
  race_condition: 'Promises and races',
};
const OTHER_TOPIC = 'Logic, resources and errors';

function tableOf(topic: string) {
  const rows = ALL_DETECTORS.filter(({ pattern }) => (TOPICS[pattern] ?? OTHER_TOPIC) === topic)
    .sort((a, b) => a.tier.localeCompare(b.tier))
    .map(({ name, tier, summary, details = '', leavesAlone }) =>
      [`\`${name}\``, tier === 'firm' ? 'Firm' : 'Lead', `${summary} ${details}`, leavesAlone]
        .map((cell) => cell.replaceAll('|', '\\|'))
        .join(' | '),
    );
  const lines = ['Detector | Best tier | Reports | Leaves alone', '- | - | - | -', ...rows];
  return `## ${topic}\n\n${lines.map((line) => `| ${line} |\n`).join('')}`;
}

test('catalog.json has the declarations, one a line', async () => {
  const lines = ALL_DETECTORS.map(({ name, tier, pattern, typescriptCodes, summary }) =>
    JSON.stringify({ name, tier, pattern, typescriptCodes, summary }),
  );
  await expect(`[\n${lines.join(',\n')}\n]\n`).toMatchFileSnapshot(inRoot('engine/features/findings/catalog.json'));
});

test('docs/detectors.md has a row for each detector', async () => {
  const file = inRoot('docs/detectors.md');
  const [before, , after] = fs.readFileSync(file, 'utf8').split(/(?<=<!-- Written by .* -->)|(?=<!-- End of )/);
  const tables = [...new Set(Object.values(TOPICS)), OTHER_TOPIC].map(tableOf);
  await expect(await formatted([before, ...tables, after].join('\n\n'), 'markdown')).toMatchFileSnapshot(file);
});

test('the schema of faultline.json is the one that the engine checks, with the names of the detectors', async () => {
  const detectors = [...ALL_DETECTORS, BROKEN_USE, ...RETIRED_DETECTORS.map((name) => ({ name, summary: 'Retired.' }))];
  const switches = detectors.map(({ name, summary }) => [name, detectorSwitch.optional().describe(summary)]);
  const name = z.enum(detectors.map(({ name }) => name)).meta({ enumDescriptions: detectors.map((it) => it.summary) });
  const named = z.union([z.strictObject(Object.fromEntries(switches)), z.array(name)]);
  const schema = settingsSchema
    .extend({ detectors: named.optional().meta(settingsSchema.shape.detectors.meta()) })
    .meta({ title: 'Faultline project settings', allowComments: true, allowTrailingCommas: true });
  const json = JSON.stringify(z.toJSONSchema(schema, { target: 'draft-7' }));
  await expect(await formatted(json, 'json')).toMatchFileSnapshot(inRoot('media/faultline.schema.json'));
});
