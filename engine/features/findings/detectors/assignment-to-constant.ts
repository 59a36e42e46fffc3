import type { Source } from '../../../syntax/parse';
import { scopesOf } from '../../../syntax/scopes';
import { SCORE, type Report } from '../report';

export function* assignmentToConstant(source: Source): Generator<Report> {
  for (const { kind, name, writes, declarations } of scopesOf(source).bindings) {
    const [declared] = declarations;
    if ((kind !== 'const' && kind !== 'import') || !declared || declarations.length > 1) continue;
    for (const at of writes) {
      const reason = `\`${name}\` is ${kind === 'const' ? 'a constant' : 'an import'}, so assigning to it throws a TypeError.`;
      yield { at, score: SCORE.certain, reason, evidence: [[declared, 'it is declared here']] };
    }
  }
}
