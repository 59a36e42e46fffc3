import ts from 'typescript';

const { factory } = ts;

const bodyOf = (node: ts.Node): ts.Node | undefined =>
  ts.isFunctionLike(node) && 'body' in node ? node.body : undefined;

/** Code that can run, or not, apart from the code around it. */
function runsApart(node: ts.Node): boolean {
  const { parent } = node;
  if (bodyOf(parent) === node) return true;
  if (ts.isConditionalExpression(parent)) return node === parent.whenTrue || node === parent.whenFalse;
  if (ts.isPropertyDeclaration(parent)) return node === parent.initializer;
  if (ts.isBinaryExpression(parent)) return node === parent.right && isShortCircuit(parent);
  return (ts.isStatement(node) || ts.isBlock(node)) && !ts.isLabeledStatement(parent);
}

export const isShortCircuit = ({ operatorToken: { kind } }: ts.BinaryExpression): boolean =>
  kind === ts.SyntaxKind.AmpersandAmpersandToken ||
  kind === ts.SyntaxKind.BarBarToken ||
  kind === ts.SyntaxKind.QuestionQuestionToken;

/** What must run for a node to count as run. A function's name and parameters count when it is called. */
function ownerOf(node: ts.Node): ts.Node | undefined {
  if (ts.isSourceFile(node)) return undefined;
  const initializer = ts.isPropertyDeclaration(node) ? node.initializer : undefined;
  return bodyOf(node) ?? initializer ?? (runsApart(node) ? node : ownerOf(node.parent));
}

function ownersOfLine(tree: ts.SourceFile, line: number): Set<ts.Node> {
  const lineAt = (offset: number): number => tree.getLineAndCharacterOfPosition(offset).line + 1;
  const starting: ts.Node[] = [];
  let innermost: ts.Node = tree;
  const visit = (node: ts.Node): void => {
    if (lineAt(node.end) < line || lineAt(node.getStart(tree)) > line) return;
    if (node.kind >= ts.SyntaxKind.FirstPunctuation && node.kind <= ts.SyntaxKind.LastPunctuation) return;
    innermost = node;
    if (lineAt(node.getStart(tree)) === line) starting.push(node);
    ts.forEachChild(node, visit);
  };
  ts.forEachChild(tree, visit);
  return new Set((starting.length > 0 ? starting : [innermost]).flatMap((node) => ownerOf(node) ?? []));
}

/** A destructured parameter can throw before the body starts. It can move there unless a later default might read it. */
const canMoveToBody = (parameter: ts.ParameterDeclaration): boolean =>
  !ts.isIdentifier(parameter.name) &&
  parameter.parent.parameters.every(({ pos, initializer }) => pos <= parameter.pos || !initializer);

/**
 * Gives a function that puts `__hit()` before the code of one line. Where the line also holds a function, the code
 * around it calls `__hit(true)`: loading a module declares its functions, and that is not yet running them.
 */
export function lineMarker(
  tree: ts.SourceFile,
  line: number,
): (original: ts.Node, updated: ts.Node) => ts.Node | ts.Node[] {
  const owners = ownersOfLine(tree, line);
  const inFunction = (node: ts.Node): boolean => ts.findAncestor(node.parent, ts.isFunctionLike) !== undefined;
  const holdsFunction = [...owners].some(inFunction);
  const moved = new Map([...owners].map((owner): [ts.Node | undefined, ts.Statement[]] => [owner, []]));
  return (original, updated) => {
    if (ts.isParameter(original) && ts.isParameter(updated) && canMoveToBody(original)) {
      const bindings = moved.get(bodyOf(original.parent));
      if (!bindings) return updated;
      const { modifiers, dotDotDotToken, name, questionToken, type, initializer } = updated;
      const whole = factory.createIdentifier(`__parameter${bindings.length}`);
      const binding = factory.createVariableDeclaration(name, undefined, undefined, whole);
      bindings.push(factory.createVariableStatement(undefined, [binding]));
      return factory.updateParameterDeclaration(
        updated,
        modifiers,
        dotDotDotToken,
        whole,
        questionToken,
        type,
        initializer,
      );
    }
    const bindings = moved.get(original);
    if (!bindings) return updated;
    const declares = holdsFunction && !inFunction(original) ? [factory.createTrue()] : [];
    const hit = factory.createCallExpression(factory.createIdentifier('__hit'), undefined, declares);
    const first = [factory.createExpressionStatement(hit), ...bindings];
    if (ts.isBlock(updated)) return factory.updateBlock(updated, [...first, ...updated.statements]);
    if (ts.isStatement(updated)) return [...first, updated];
    if (bindings.length > 0)
      return factory.createBlock([...first, factory.createReturnStatement(updated as ts.Expression)]);
    return factory.createParenthesizedExpression(factory.createComma(hit, updated as ts.Expression));
  };
}
