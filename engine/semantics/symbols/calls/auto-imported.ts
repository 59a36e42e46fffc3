import { pascalCase } from '../../../syntax/templates/statements';
import type { Evaluation, Meaning } from './evaluation';
import type { Module } from './module';
import { gather, type Values } from './values';

const isServer = (path: string): boolean => /(?:^|\/)server\//.test(path);

/** A default export is known by its file's name. */
const defaultName = (path: string): string =>
  pascalCase(path.replace(/(?:\/index)?\.\w+$/, '').replace(/.*\//, '')).replace(/^./, (first) => first.toLowerCase());

/** What a framework imports for a name that no scope declares. Undefined if it imports nothing. */
export function autoImported(run: Evaluation, user: Module, name: string, meaning: Meaning): Values | undefined {
  const { names, modules = [] } = user.surroundings;
  const exportOf = (path: string, exported: string): Values => {
    const module = run.project.module(path);
    return module ? run.member([{ is: 'itself', module, slot: module.root }], exported, meaning) : [];
  };
  const listed = names?.get(name);
  if (listed) return gather(listed.files, (file) => exportOf(file, listed.exported));
  const offers = modules.flatMap((path) => {
    const members = run.project.module(path)?.root.members ?? {};
    if (Object.hasOwn(members, name)) return { path, exported: name };
    return Object.hasOwn(members, 'default') && defaultName(path) === name ? { path, exported: 'default' } : [];
  });
  // The server and the application each have their own.
  const fitting = offers.filter(({ path }) => isServer(path) === isServer(user.path) || /(?:^|\/)shared\//.test(path));
  return fitting.length > 0 ? gather(fitting, ({ path, exported }) => exportOf(path, exported)) : undefined;
}
