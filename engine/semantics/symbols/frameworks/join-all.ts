import type { Links } from '../calls/link';
import type { WholeProject } from '../calls/whole-project';
import type { Definition } from '../model';
import { declaredRoutes } from './declared-routes';
import { fileRoutes } from './file-routes';
import { Joins, type Packaging } from './joins';
import { Messages } from './messages';
import { joinProcedures } from './procedures';
import { HOLE } from './read-sites';
import { joinRequests } from './requests';
import { RouteTable, segmentsOf, shapeOfPath } from './route-table';

/** Joins what frameworks keep apart. It works on what linking left of each file, and is redone for each snapshot. */
export function joinAll(project: WholeProject, links: ReadonlyMap<string, Links>, packaging: Packaging): Joins {
  const joins = new Joins(packaging);
  const files = [...links.values()].map(({ sites }) => sites);
  const calls = files.flatMap((file) => file.calls);
  const routes = [...declaredRoutes(files, packaging), ...fileRoutes(project, packaging)];
  for (const { method, path, definition, file } of routes) {
    const name = path.replaceAll(HOLE, '…');
    joins.receiving.add(definition.file);
    if (!packaging.isTest(file))
      joins.enter(
        definition,
        method === 'page' ? { kind: 'page', name } : { kind: 'route', name: `${method} ${name}` },
      );
  }
  const served = routes.filter(({ method }) => method !== 'page');
  if (served.length > 0) joinRequests(joins, calls, new RouteTable(served));
  joinProcedures(joins, calls);
  new Messages(joins, links, (file) => project.module(file)?.definitions ?? []).join();
  return joins;
}

/** By a name as people write it: a route with or without its method and in any spelling, or a URL that it serves. */
export function entryPointsNamed({ entryPoints }: Joins, asked: string): Definition[] {
  const [, method, path] = /^(?:([a-z]+)\s+)?(\/\S*)$/i.exec(asked) ?? [];
  const all = [...entryPoints].flatMap(([definition, entries]) => entries.map((entry) => ({ definition, ...entry })));
  if (path === undefined)
    return [...new Set(all.filter(({ name }) => name === asked).map(({ definition }) => definition))];
  const routes = all.flatMap(({ definition, kind, name }) => {
    const [own = '', ownPath = own] = name.split(' ');
    const fits = method === undefined || own === method.toUpperCase() || own === 'ANY';
    return (kind === 'route' || kind === 'page') && fits
      ? { method: own, path: ownPath, definition, file: definition.file }
      : [];
  });
  const same = routes.filter((route) => shapeOfPath(route.path) === shapeOfPath(path));
  const [served] = same.length > 0 ? [] : new RouteTable(routes).match(segmentsOf(path.replace(/\?.*/, '')));
  const found = served?.literal.includes(true) ? served.routes : same;
  const exact = found.filter((route) => route.method !== 'ANY');
  return [...new Set((method !== undefined && exact.length > 0 ? exact : found).map(({ definition }) => definition))];
}
