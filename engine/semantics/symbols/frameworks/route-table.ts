import type { Definition } from '../model';
import { HOLE } from './read-sites';

export interface Route {
  /** In capitals, or `ANY`. */
  method: string;
  /** With its prefixes, in its framework's spelling. */
  path: string;
  definition: Definition;
  /** The file that declares it. */
  file: string;
}

export interface Match {
  routes: Route[];
  /** For each segment of the URL, whether it met the same literal. */
  literal: boolean[];
  /** A computed segment was taken for a literal one. */
  guessed: boolean;
}

interface Node {
  children: Map<string, Node>;
  routes: Route[];
}

const PARAMETER = ':';
const REST = '*';
const MAX_OPTIONAL = 4;
const MAX_MATCHES = 50;

export const segmentsOf = (path: string): string[] => path.split('/').filter(Boolean);

export const joinPaths = (...paths: string[]): string => `/${paths.flatMap(segmentsOf).join('/')}`;

function shapeOf(segment: string): string {
  if (/^\*|^\[+\.{3}|^:\w+[*+]$|^\{\*/.test(segment)) return REST;
  return /^[:$]|[[{]/.test(segment) || segment.includes(HOLE) ? PARAMETER : segment;
}

/** The same for `/a/:id`, `/a/[id]` and `/a/{id}`. */
export const shapeOfPath = (path: string): string => joinPaths(...segmentsOf(path).map(shapeOf));

const newNode = (): Node => ({ children: new Map(), routes: [] });

/** Finds the routes that a URL can reach. */
export class RouteTable {
  private readonly root = newNode();

  constructor(routes: readonly Route[]) {
    for (const route of routes) {
      let nodes = [this.root];
      for (const segment of segmentsOf(route.path)) {
        const next = nodes.map(({ children }) => {
          const child = children.get(shapeOf(segment)) ?? newNode();
          children.set(shapeOf(segment), child);
          return child;
        });
        const isOptional = /\?$|^\[\[/.test(segment) && nodes.length < 2 ** MAX_OPTIONAL;
        nodes = isOptional ? [...new Set([...next, ...nodes])] : next;
      }
      for (const node of nodes) node.routes.push(route);
    }
  }

  /** The literal starts that several paths share, such as `['api', 'v1']`: what a client's base URL may be. */
  prefixes(depth = 3, node = this.root): string[][] {
    return [...node.children].flatMap(([segment, child]) =>
      depth === 0 || segment === PARAMETER || child.children.size === 0
        ? []
        : [[segment], ...this.prefixes(depth - 1, child).map((rest) => [segment, ...rest])],
    );
  }

  /** The most specific first. */
  match(segments: readonly string[]): Match[] {
    const matches: Match[] = [];
    const visit = (node: Node | undefined, literal: boolean[], guessed: boolean): void => {
      const segment = segments[literal.length];
      if (!node || matches.length >= MAX_MATCHES) return;
      if (segment === undefined)
        return void (node.routes.length > 0 && matches.push({ routes: node.routes, literal, guessed }));
      const isComputed = segment.includes(HOLE);
      if (!isComputed && segment !== PARAMETER && segment !== REST)
        visit(node.children.get(segment), [...literal, true], guessed);
      visit(node.children.get(PARAMETER), [...literal, false], guessed);
      visit(
        node.children.get(REST),
        segments.map((_, index) => literal[index] ?? false),
        guessed,
      );
      for (const [name, child] of isComputed && !guessed && literal.includes(true) ? node.children : [])
        if (name !== PARAMETER && name !== REST) visit(child, [...literal, false], true);
    };
    visit(this.root, [], false);
    return matches.sort((a, b) => Number(a.guessed) - Number(b.guessed));
  }
}
