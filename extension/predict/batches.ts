import { InputError, plural } from '../../engine';
import { baseOf } from '../shell/choose-base';
import { explain, withProgress } from '../shell/commands';
import type { Services } from '../shell/services';
import { setting } from '../shell/settings';
import { requireRoots, requireTrust } from '../shell/targets';
import type { Request } from './reviewer';

export interface Batch {
  requests: Request[];
  /** Which files these are, in a sentence. */
  description: string;
}

const MAX_RISKIEST_FILES = 100;

/** Each folder's changes against the base that the Changes view uses. */
export async function changedFiles(services: Services): Promise<Batch> {
  requireTrust('Reading changes from git');
  const requests: Request[] = [];
  const notes: string[] = [];
  let tests = 0;
  await withProgress('Looking for changed files', async (task) => {
    for (const directory of requireRoots()) {
      const base = baseOf(services, directory);
      try {
        const changed = await services.engine.call('changedFiles', { directory, base }, task);
        if (changed.files.length > 0) requests.push({ files: changed.files, base });
        tests += changed.tests;
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        notes.push(explain(error));
      }
    }
  });
  const bases = [...new Set(requireRoots().map((root) => baseOf(services, root)))].join(' or ');
  const left = tests > 0 ? `, leaving out ${plural(tests, 'test file')}` : '';
  if (requests.length > 0)
    return { requests, description: [`These are the source files changed since ${bases}${left}.`, ...notes].join(' ') };
  const calm = `No source has changed since ${bases}${left}. "Faultline: Compare Changes With…" chooses another base.`;
  throw new InputError(notes.join(' ') || calm);
}

/** The top of the ranking, in the order that the view shows. */
export async function riskiestFiles({ engine, preferences }: Services): Promise<Batch> {
  requireRoots();
  const view = { ...preferences.value, groupBy: 'none' } as const;
  const limit = Math.min(MAX_RISKIEST_FILES, Math.max(1, Math.floor(setting('predict.riskiestFiles'))));
  const { files } = await withProgress('Ranking the project', async (task) => {
    await engine.call('loadRanking', view, task);
    return engine.call('rankingPage', { ...view, limit }, task);
  });
  if (files.length === 0) throw new InputError('The ranking is empty: there is no source here to review.');
  const order = view.order === 'priority' ? 'priority' : 'risk density';
  return {
    requests: [{ files: files.map(({ file }) => file) }],
    description: `These are the top of the ranking by ${order}.`,
  };
}
