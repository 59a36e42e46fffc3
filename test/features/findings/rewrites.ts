import ts from 'typescript';
import { dialectOf, isMarkup } from '../../../engine/project/dialect';
import { parse, type Source } from '../../../engine/syntax/parse';
import { scopesOf } from '../../../engine/syntax/scopes';

/** Changes to a file that leave what it does alone. */

type Edit = [start: number, end: number, text: string];

const applied = (text: string, edits: Edit[]) =>
  edits.sort((a, b) => b[0] - a[0]).reduce((all, [start, end, by]) => all.slice(0, start) + by + all.slice(end), text);

function renameLocals(source: Source) {
  const { bindings, free } = scopesOf(source);
  const isLocal = ({ scope, kind, declarations, name }) =>
    scope !== source.tree &&
    ['const', 'let', 'var', 'parameter', 'catch'].includes(kind) &&
    !declarations.some(({ parent }) => parent.modifiers) &&
    // A capital tells a component from a tag, and `this` is no name.
    /^(?!this$)[a-z_]/.test(name) &&
    // An undeclared name would lose its namesake.
    ![...free.keys()].some((other) => other.toLowerCase() === name.toLowerCase());
  // Namesakes get one new name, so whatever hid another still does.
  const names = [...new Set(bindings.filter(isLocal).map(({ name }) => name))].filter((name) =>
    bindings.every((binding) => binding.name !== name || isLocal(binding)),
  );
  const uses = source.all<ts.Identifier>(ts.SyntaxKind.Identifier).flatMap((node): Edit[] => {
    const index = scopesOf(source).bindingOf(node) ? names.indexOf(node.text) : -1;
    const { parent } = node;
    const isKeyToo =
      (ts.isShorthandPropertyAssignment(parent) && parent.name === node) ||
      (ts.isBindingElement(parent) &&
        parent.name === node &&
        ts.isObjectBindingPattern(parent.parent) &&
        !parent.propertyName &&
        !parent.dotDotDotToken);
    const name = `${isKeyToo ? `${node.text}: ` : ''}v${index}`;
    return index < 0 ? [] : [[node.getStart(source.tree), node.end, name]];
  });
  return applied(source.text, uses);
}

const COMMENT = '/* lock mutex transaction schema validate catch( return "error" await this.bind( express */ ';

const addComments = (source: Source) =>
  applied(
    source.text,
    source
      .all<ts.Block>(ts.SyntaxKind.Block)
      .flatMap(({ statements }) => [...statements])
      .concat(source.tree.statements)
      .map((node): Edit => [node.getStart(source.tree), node.getStart(source.tree), COMMENT]),
  );

/** Breaks the line at each member, argument list and operator. */
const reformat = (source: Source) =>
  applied(source.text, [
    ...source
      .all<ts.PropertyAccessExpression>(ts.SyntaxKind.PropertyAccessExpression)
      .map(({ expression }): Edit => [expression.end, expression.end, '\n  ']),
    ...source
      .all<ts.CallExpression>(ts.SyntaxKind.CallExpression)
      .map(({ arguments: { pos } }): Edit => [pos, pos, '\n\t']),
    ...source
      .all<ts.BinaryExpression>(ts.SyntaxKind.BinaryExpression)
      .map(({ operatorToken: { end } }): Edit => [end, end, '\n   ']),
  ]);

/** `if (a) b; else c;` becomes `if (!(a)) { c; } else { b; }`, also where there was no `else`. */
function swapBranches({ tree, text }: Source) {
  const print = (node: ts.Node): string => {
    if (ts.isIfStatement(node)) {
      const block = (branch?: ts.Statement) =>
        branch && ts.isBlock(branch) ? print(branch) : `{ ${branch ? print(branch) : ''}\n}`;
      return `${text.slice(node.pos, node.getStart(tree))}if (!(${print(node.expression)})) ${block(node.elseStatement)} else ${block(node.thenStatement)}`;
    }
    let [printed, at] = ['', node.pos];
    node.forEachChild((child) => {
      printed += text.slice(at, child.pos) + print(child);
      at = child.end;
    });
    return printed + text.slice(at, node.end);
  };
  return print(tree);
}

const REWRITES = { renameLocals, addComments, reformat, swapBranches };

/** The project after each rewrite, by its name. */
export const rewritten = (files: Record<string, string>): [string, Record<string, string>][] =>
  Object.entries(REWRITES).map(([name, rewrite]) => {
    const entries = Object.entries(files).map(([file, text]) => {
      const dialect = dialectOf(file);
      return [file, dialect && !isMarkup(dialect) ? rewrite(parse(text, dialect)) : text];
    });
    return [name, Object.fromEntries(entries)];
  });
