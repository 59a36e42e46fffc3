import fs from 'node:fs';
import { expect, test } from 'vitest';
import { CLI_IDS, CLIS, PROVIDERS } from '../../../engine/features/predict/providers';

const settingOrder = [...PROVIDERS.slice(CLIS.length), ...CLIS];
const json = (value) => `${JSON.stringify(value, null, 2)}\n`;

// The extension reads this copy, because the providers' own files load the compiler.
test('labels.json is what the providers declare (npm run docs writes it)', async () => {
  const labels = Object.fromEntries(settingOrder.map(({ id, label, vendor = null }) => [id, { label, vendor }]));
  await expect(json(labels)).toMatchFileSnapshot('../../../engine/features/predict/providers/labels.json');
});

test('the setting faultline.provider offers each provider (npm run docs writes it)', async () => {
  const manifest = JSON.parse(fs.readFileSync('package.json', 'utf8'));
  const clis = new Intl.ListFormat('en-GB').format(CLI_IDS);
  Object.assign(manifest.contributes.configuration.properties['faultline.provider'], {
    enum: ['auto', ...settingOrder.map(({ id }) => id)],
    enumDescriptions: [
      `The first installed of the ${clis} command lines; else the editor's own models; else the local detectors.`,
      ...settingOrder.map(({ description }) => description),
    ],
  });
  await expect(json(manifest)).toMatchFileSnapshot('../../../package.json');
});
