import { LIBRARIES } from '../../libraries';
import { Evaluator } from '../calls/evaluator';
import type { Module } from '../calls/module';
import { calledBy, componentsIn, definitionsOf, symbolsOf } from '../calls/targets';
import { isEntity } from '../calls/values';
import type { WholeProject } from '../calls/whole-project';
import type { Definition } from '../model';
import type { Packaging } from './joins';
import { joinPaths, segmentsOf, type Route } from './route-table';

const RULES = LIBRARIES.flatMap(({ fileRoutes = [] }) => fileRoutes);

/** Groups and slots are not part of the URL. */
const nestedPath = (path: string): string =>
  joinPaths(...segmentsOf(path.replace(/(?:^|\/)index$/, '')).filter((segment) => !/^\(.*\)$|^@/.test(segment)));

function flatPath(path: string): string {
  const segments = path.replace(/\+(?=\/)/g, '').match(/(?:\[[^\]]*\]|[^./[])+/g) ?? [];
  const spelled = segments
    .filter((segment) => !segment.startsWith('_') && segment !== 'index')
    .map((segment) =>
      segment
        .replace(/_$/, '')
        .replace(/^\((.*)\)$/, '$1?')
        .replace(/^\$$/, '*')
        .replace(/^\$/, ':')
        .replace(/[[\]]/g, ''),
    );
  return joinPaths(...spelled);
}

/** What runs for an export. One that has no symbol, such as a package's handler, is the file's own code. */
function handlersOf(run: Evaluator, module: Module, name: string, project: WholeProject): Definition[] {
  const { members = {}, bases } = module.root;
  const isComponent = name === 'default' && module.definitionOf(module.root)?.component !== undefined;
  const isExported = Object.hasOwn(members, name) || (bases && project.providers(module, name).modules.length > 0);
  if (!isExported && !isComponent && !module.facts.commonjs) return [];
  const values = run.member([{ is: 'itself', module, slot: module.root }], name);
  const objects = run
    .contents(values)
    .filter(isEntity)
    .filter(({ slot }) => slot.is === 'object');
  const found = [
    componentsIn(run, values),
    calledBy(run, values),
    objects.flatMap((object) =>
      Object.keys(object.slot.members ?? {}).flatMap((key) => calledBy(run, run.member([object], key))),
    ),
    definitionsOf(symbolsOf(run, values)),
    isExported ? module.definitions.slice(0, 1) : [],
  ];
  return found.find(({ length }) => length > 0) ?? [];
}

/** The routes and pages that files declare by where they stand. A page has the method `page`. */
export function fileRoutes(project: WholeProject, packaging: Packaging): Route[] {
  return [...project.modules.values()].flatMap((module) => {
    const { path: file } = module;
    const home = packaging.homeOf(file);
    return RULES.flatMap(({ dependency, files, style, exports }) => {
      const [, written, only] = files.exec(file.slice(home ? home.length + 1 : 0)) ?? [];
      if (written === undefined || /\.(?:test|spec|d)\.\w+$/.test(file) || !packaging.dependsOn(file, dependency))
        return [];
      const path = style === 'flat' ? flatPath(written) : nestedPath(written);
      const run = new Evaluator(project);
      return Object.entries(exports).flatMap(([name, method]) =>
        run
          .ask(() => handlersOf(run, module, name, project), [])
          .map((definition) => ({ method: only?.toUpperCase() ?? method, path, definition, file })),
      );
    });
  });
}
