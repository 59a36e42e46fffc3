import { append } from '../../base/multimap';
import { comparePaths } from '../../base/paths';
import type { Links, UnresolvedUse } from './calls/link';
import { shortName } from './calls/module';
import type { Definition, Place } from './model';

const ORDER: Record<UnresolvedUse['form'], number> = { member: 0, bare: 0, doubtful: 1, read: 2 };

/** The name under which code uses a definition. */
export function usedName(definition: Definition): string {
  const own = definition.component ?? shortName(definition);
  return own === 'constructor' ? definition.name.slice(0, -own.length - 1) : own;
}

/** The uses that were not resolved, by their name. */
export class UnresolvedUses {
  private readonly byName = new Map<string, UnresolvedUse[]>();

  constructor(links: Iterable<Links>) {
    for (const { unresolved } of links) for (const use of unresolved) append(this.byName, use.name, use);
  }

  /** Calls come first. */
  named(name: string): Place[] {
    return (this.byName.get(name) ?? [])
      .toSorted((a, b) => ORDER[a.form] - ORDER[b.form] || comparePaths(a.from.file, b.from.file) || a.line - b.line)
      .map(({ from: { file }, line }) => ({ file, line }));
  }
}
