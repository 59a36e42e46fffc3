import type { Task } from '../../base/task';
import { IndexedFile } from '../../store/indexed-file';
import type { Snapshot } from '../../store/snapshot';
import type { Issue } from '../modules/model';
import { isOutside } from '../modules/project-files';
import { Module, templatePath } from './calls/module';

const lastVersions = (): Map<string, { file: IndexedFile; module?: Module }> => new Map();

/** The HTML files that Angular components name, each as a module whose names are the members of its component. */
export async function loadTemplates(
  snapshot: Snapshot,
  components: readonly Module[],
  task: Task,
): Promise<{ modules: Module[]; issues: Issue[] }> {
  const kept = snapshot.project.memo.get(lastVersions);
  const hosts = new Map(
    components.flatMap(({ path, info, facts }) =>
      (facts.templateUrls ?? []).map(
        ({ url, host }) => [templatePath(path, url), { path, slot: host, test: info.test }] as const,
      ),
    ),
  );
  const issues: Issue[] = [];
  const versions = [...hosts].flatMap(([path, { test, ...host }]) => {
    const { text, problem } = isOutside(path) ? { problem: 'is outside the directory' } : snapshot.readConfig(path);
    if (text === undefined) issues.push({ file: path, reason: `The template ${problem}.` });
    const last = kept.get(path);
    const file = Object.assign(new IndexedFile(path, '', test, text), { dialect: 'angular', wanted: true });
    return text === undefined ? [] : { host, version: last?.file.overlay === text ? last : { file } };
  });
  kept.clear();
  for (const { version } of versions) kept.set(version.file.path, version);
  await snapshot.load(
    versions.map(({ version }) => version.file),
    ['symbols'],
    task,
  );

  const modules = versions.flatMap(({ host, version }) => {
    const { path, test } = version.file;
    const facts = version.file.facts('symbols');
    const known = version.module?.surroundings.host;
    if (!facts) issues.push({ file: path, reason: `It ${version.file.problemWith('symbols')}.` });
    else if (known?.path !== host.path || known.slot !== host.slot)
      version.module = new Module({ path, test, partial: false }, facts, new Map(), { host });
    return version.module ?? [];
  });
  return { modules, issues };
}
