import { pauseAfter } from '../../base/pause';
import { withPlainNames } from '../../base/escapes';
import type { Task } from '../../base/task';
import { isMarkup } from '../../project/dialect';
import type { IndexedFile } from '../../store/indexed-file';
import type { Snapshot } from '../../store/snapshot';
import type { Issue } from '../modules/model';
import { inPathOrder, issuesOf, resolverOf } from '../modules/snapshot-files';
import { compareDefinitions, componentName, definitionsNamed } from './calls/module';
import { callGraphOf } from './graph';
import type { Definition } from './model';
import { moduleIn } from './snapshot-modules';

/** Any other name, such as a route's or `default`, need not stand in the text that defines it. */
const WRITTEN_NAME = /^(?:[\w$]+\.)?(?!default$)([a-z_$][\w$]*)$/i;

interface Found {
  definitions: Definition[];
  /** What could hide another definition. */
  issues: readonly Issue[];
}

/** Undefined where it takes the whole graph to tell, as for an inherited member or a name that nothing has. */
export async function searchDefinitions(snapshot: Snapshot, name: string, task: Task): Promise<Found | undefined> {
  const word = WRITTEN_NAME.exec(name)?.[1];
  const isTemplate = (path: string): boolean => !snapshot.files.has(path) && componentName(path) === word;
  if (word === undefined || snapshot.listing.markup.some(isTemplate)) return undefined;
  const pattern = new RegExp(`(?<![\\w$])${word.replaceAll('$', '\\$')}(?![\\w$])`);
  const isComponent = ({ path, dialect }: IndexedFile): boolean =>
    isMarkup(dialect) && (componentName(path) === word || resolverOf(snapshot).autoImports(path).components.has(word));
  const mayDefine = (file: IndexedFile): boolean =>
    pattern.test(withPlainNames(snapshot.text(file).text ?? word)) || isComponent(file);

  const files: IndexedFile[] = [];
  for (const [index, file] of snapshot.derived.get(inPathOrder).entries()) {
    const isSound = file.has(['symbols']) && !file.problemWith('symbols') && !file.summary?.error;
    if (isSound || mayDefine(file)) files.push(file);
    await pauseAfter(index + 1, task.signal);
  }
  await snapshot.load(files, ['symbols'], task);
  const modules = files.flatMap(({ path }) => moduleIn(snapshot, path) ?? []);
  const definitions = definitionsNamed(name, (short) => modules.flatMap(({ names }) => names.get(short) ?? []));
  if (definitions.length === 0) return undefined;
  return { definitions: definitions.sort(compareDefinitions), issues: issuesOf(snapshot, files, 'symbols') };
}

/** What `CallGraph.find` gives, mostly from a parse of only the files that have the name in their text. */
export async function findDefinitions(snapshot: Snapshot, name: string, task: Task): Promise<Found> {
  const found = await searchDefinitions(snapshot, name, task);
  if (found) return found;
  const graph = await callGraphOf(snapshot, task);
  return { definitions: graph.find(name), issues: graph.issues };
}
