import { expect, test } from 'vitest';
import { commitAll, makeProject, writeFiles } from '../support/project';
import { CLI_NAMES, describeWithRealClis, startRealClis } from '../support/real-clis';
import { faultline, FINDING, SOURCE } from './review';

const findings = [{ ...FINDING, file: 'a.js', introduced: true, alsoAt: [] }];
const ROUNDS = [
  { findings, lookups: [{ kind: 'search', text: 'sizes:' }] },
  { findings, lookups: [] },
];

describeWithRealClis('a review in two rounds', () => {
  test.each(CLI_NAMES)('passes through %s', async (provider) => {
    const { mock, env, processes } = await startRealClis((_, index) => ({ text: JSON.stringify(ROUNDS[index]) }));
    const root = makeProject({ 'shop.yml': 'sizes: [small, large]\n' });
    commitAll(root);
    writeFiles(root, { 'a.js': SOURCE });
    const { stdout, status } = await faultline(root, env, 'review', '--json', '--provider', provider);
    expect(JSON.parse(stdout)).toMatchObject({
      status: 'actionable',
      calls: 2,
      viaProvider: provider,
      findings: [{ line: 2 }],
    });
    expect(mock.requests.map(({ text }) => text.includes('1| sizes: [small, large]'))).toEqual([false, true]);
    expect([status, processes()]).toEqual([1, []]);
  });
});
