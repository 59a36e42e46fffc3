import { append } from '../../base/multimap';
import { comparePaths } from '../../base/paths';
import type { Links, UnresolvedUse } from './calls/link';
import { shortName } from './calls/module';
import type { Definition, Place } from './model';

const FORMS: readonly UnresolvedUse['form'][] = ['member', 'bare', 'doubtful', 'read'];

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
    const order = ({ form }: UnresolvedUse): number => Math.max(1, FORMS.indexOf(form));
    return (this.byName.get(name) ?? [])
      .toSorted((a, b) => order(a) - order(b) || comparePaths(a.from.file, b.from.file) || a.line - b.line)
      .map(({ from: { file }, line }) => ({ file, line }));
  }
}
