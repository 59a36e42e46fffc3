import ts from 'typescript';
import { expect, test } from 'vitest';
import { apiOf, calledApi } from '../../../engine/semantics/symbols/api';
import { parse } from '../../../engine/syntax/parse';

/**
 * Checks each statement that ends in a comment. The comment is the id of the API that the statement calls or reads, or
 * `?`, and then the names of facts that its behaviour must have.
 */
export function testIdentity(title: string, text: string): void {
  test(title, () => {
    const source = parse(text, 'ts');
    expect(source.error).toBeUndefined();
    const lines = text.split('\n');
    const marked = lines.flatMap((line) => line.split(' // ')[1] ?? []);
    const found = source.all<ts.ExpressionStatement>(ts.SyntaxKind.ExpressionStatement).flatMap(({ expression }) => {
      const [, ...facts] = lines[source.lineOf(expression) - 1].split(' // ')[1]?.split(' ') ?? [];
      if (!lines[source.lineOf(expression) - 1].includes(' // ')) return [];
      const isCall = ts.isCallExpression(expression) || ts.isNewExpression(expression);
      const api = isCall ? calledApi(source, expression) : apiOf(source, expression);
      return [[api?.id ?? '?', ...facts.filter((fact) => api && fact in api.behaviour)].join(' ')];
    });
    expect(marked).not.toEqual([]);
    expect(found).toEqual(marked);
  });
}
