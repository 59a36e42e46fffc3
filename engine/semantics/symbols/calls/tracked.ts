import type { Slot } from '../extract/facts';
import type { Module } from './module';
import type { ProjectView } from './project-view';
import type { Providers } from './star-exports';
import type { Values } from './values';

/** A result with all the answers that it was worked out from, so that after an edit only what that touched is redone. */
export interface Tracked<Result> {
  result: Result;
  answers: Answers;
}

type Keys = readonly (string | Slot)[];

const sameItems = (a: readonly unknown[], b: readonly unknown[]): boolean =>
  a.length === b.length && a.every((item, i) => item === b[i]);

const essentials = ({ modules, foreign }: Providers): unknown[] => [foreign, ...modules];

/** Plain lists, since a project has tens of thousands of these. None holds a project, so that an old one can be freed. */
class Answers {
  constructor(
    /** A path stands for a file that had no facts. */
    private readonly modules: (Module | string)[],
    /** A bare name had no extenders. */
    private readonly extenders: (string | [string, readonly Module[]])[],
    private readonly passers: [Module, Keys, readonly Module[]][],
    private readonly providers: [Module, string, unknown[]][],
    private readonly passed: [Module, Slot, number, readonly Values[]][],
  ) {}

  /** True if the same work would give the same result in that project. */
  holdIn(project: ProjectView): boolean {
    return (
      this.modules.every((each) =>
        typeof each === 'string' ? !project.module(each) : project.module(each.path) === each,
      ) &&
      this.extenders.every((each) =>
        typeof each === 'string'
          ? project.extenders(each).length === 0
          : sameItems(project.extenders(each[0]), each[1]),
      ) &&
      this.passers.every(([module, keys, modules]) => sameItems(project.passers(module, keys), modules)) &&
      this.providers.every(([module, name, answer]) =>
        sameItems(essentials(project.providers(module, name)), answer),
      ) &&
      this.passed.every(([module, slot, hops, values]) => project.passed(module, slot, hops) === values)
    );
  }
}

const EMPTY: never[] = [];

/** These lists are kept for every module. One that grew item by item has spare room, and its copy has none. */
const listOf = <Item>(items: Iterable<Item>): Item[] => {
  const list = Array.from(items);
  return list.length > 0 ? list.slice() : EMPTY;
};

/** Does some work about `subject`, and notes each answer that the project gave to it. */
export function tracked<Result>(
  project: ProjectView,
  subject: Module,
  work: (view: ProjectView) => Result,
): Tracked<Result> {
  const modules = new Set<Module | string>([subject]);
  const extenders = new Map<string, string | [string, readonly Module[]]>();
  const passers: [Module, Keys, readonly Module[]][] = [];
  const providers: [Module, string, unknown[]][] = [];
  const passed = new Map<Slot, [Module, Slot, number, readonly Values[]]>();
  const result = work({
    module(path) {
      const found = project.module(path);
      modules.add(found ?? path);
      return found;
    },
    extenders(name) {
      const found = project.extenders(name);
      extenders.set(name, found.length > 0 ? [name, found] : name);
      return found;
    },
    passers(module, keys) {
      const found = project.passers(module, keys);
      passers.push([module, keys, listOf(found)]);
      return found;
    },
    providers(module, name) {
      const found = project.providers(module, name);
      providers.push([module, name, essentials(found)]);
      return found;
    },
    passed(module, slot, hops) {
      const found = project.passed(module, slot, hops);
      passed.set(slot, [module, slot, hops, found]);
      return found;
    },
  });
  const answers = new Answers(
    listOf(modules),
    listOf(extenders.values()),
    listOf(passers),
    listOf(providers),
    listOf(passed.values()),
  );
  return { result, answers };
}
