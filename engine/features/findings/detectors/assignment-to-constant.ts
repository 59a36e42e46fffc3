import { scopesOf } from '../../../syntax/scopes';
import { defineDetector, SCORE } from '../detector';

export const assignmentToConstant = defineDetector({
  name: 'assignment-to-constant',
  tier: 'firm',
  pattern: 'type_mismatch',
  typescriptCodes: [2588, 2632],
  summary: 'A constant or an import is assigned to.',
  leavesAlone: 'A property of one',
  *check(source) {
    for (const { kind, name, writes, declarations } of scopesOf(source).bindings) {
      const [declared] = declarations;
      if ((kind !== 'const' && kind !== 'import') || !declared || declarations.length > 1) continue;
      for (const at of writes) {
        const reason = `\`${name}\` is ${kind === 'const' ? 'a constant' : 'an import'}, so assigning to it throws a TypeError.`;
        yield { at, score: SCORE.certain, reason, evidence: [[declared, 'it is declared here']] };
      }
    }
  },
});
