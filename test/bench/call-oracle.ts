// Asks the TypeScript checker where each call and `new` in a folder goes. The code is only read.
import path from 'node:path';
import ts from 'typescript';

/** `file:line` of a declaration's name, or `file:module` for top-level code. */
export type Site = string;

export interface Oracle {
  /** `caller>callee`, each with the name called and the line of one call. */
  edges: Map<string, { name: string; line: number }>;
  /** `caller>name` for member calls on a receiver that the checker cannot type. They prove nothing either way. */
  unjudged: Set<string>;
}

const isWrapper = (node) =>
  ts.isParenthesizedExpression(node) ||
  ts.isNonNullExpression(node) ||
  ts.isAssertionExpression(node) ||
  ts.isSatisfiesExpression(node);
const unwrap = (node) => (node && isWrapper(node) ? unwrap(node.expression) : node);
const isFunctionValue = (node) => Boolean(node) && (ts.isArrowFunction(node) || ts.isFunctionExpression(node));
const holdsValue = (node) =>
  ts.isVariableDeclaration(node) || ts.isPropertyDeclaration(node) || ts.isPropertyAssignment(node);
const isAssignment = (node) => ts.isBinaryExpression(node) && node.operatorToken.kind === ts.SyntaxKind.EqualsToken;

function isTopLevelVariable(node) {
  const statement = ts.isVariableDeclaration(node) && node.parent.parent;
  return (
    statement &&
    ts.isVariableStatement(statement) &&
    (ts.isSourceFile(statement.parent) || ts.isModuleBlock(statement.parent))
  );
}

/** What kind of callable a node declares, if any. An `alias` is `const f = wrap(() => …)`. */
function callableKind(node) {
  if (ts.isFunctionDeclaration(node) || ts.isMethodDeclaration(node) || ts.isConstructorDeclaration(node)) {
    if (node.body) return 'body';
    return ts.getCombinedModifierFlags(node) & ts.ModifierFlags.Abstract ? 'abstract' : 'signature';
  }
  if (ts.isMethodSignature(node)) return 'interface';
  if (ts.isClassLike(node)) return 'class';
  if (ts.isFunctionExpression(node) && node.name) return 'body';
  if (ts.isPropertyAccessExpression(node) && isAssignment(node.parent) && node.parent.left === node)
    return isFunctionValue(unwrap(node.parent.right)) ? 'body' : undefined;
  if (!holdsValue(node) || !node.initializer || ts.isBindingPattern(node.name)) return undefined;
  const value = unwrap(node.initializer);
  if (isFunctionValue(value)) return 'body';
  return isTopLevelVariable(node) && ts.isCallExpression(value) && value.arguments.some(isFunctionValue)
    ? 'alias'
    : undefined;
}

export function askChecker(root: string): Oracle {
  const files = ts.sys.readDirectory(
    root,
    ['.ts', '.tsx', '.mts', '.cts', '.js', '.jsx', '.mjs', '.cjs'],
    ['**/node_modules'],
  );
  const program = ts.createProgram(files, {
    target: ts.ScriptTarget.ESNext,
    module: ts.ModuleKind.Preserve,
    moduleResolution: ts.ModuleResolutionKind.Bundler,
    jsx: ts.JsxEmit.Preserve,
    allowJs: true,
    strict: true,
    experimentalDecorators: true,
    types: [],
    noEmit: true,
  });
  const checker = program.getTypeChecker();
  const sources = new Set(
    files.map((file) => program.getSourceFile(file)).filter((source) => source && !source.isDeclarationFile),
  );
  const lineOf = (node) => node.getSourceFile().getLineAndCharacterOfPosition(node.getStart()).line + 1;
  const siteOf = (node): Site => {
    const file = path.relative(root, node.getSourceFile().fileName).replaceAll('\\', '/');
    return `${file}:${ts.isSourceFile(node) ? 'module' : lineOf(node.name ?? node)}`;
  };

  /** Overloads collapse to the implementation, a class to its constructor, and a union gives several. */
  function targetsOf(expression, depth = 0) {
    const named = checker.getSymbolAtLocation(expression);
    const symbol = named && named.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(named) : named;
    const declarations = (symbol?.declarations ?? []).filter((node) => sources.has(node.getSourceFile()));
    const found = new Map();
    for (const node of declarations as any[]) {
      const kind = callableKind(node);
      const constructor =
        kind === 'class' && node.members.find((member) => ts.isConstructorDeclaration(member) && member.body);
      if (kind && (!found.has(node.parent) || kind === 'body')) found.set(node.parent, constructor || node);
    }
    const [first] = declarations as any[];
    if (found.size > 0 || depth > 8 || !first) return [...found.values()];
    if (ts.isShorthandPropertyAssignment(first))
      return (checker.getShorthandAssignmentValueSymbol(first)?.declarations ?? []).filter(
        (node) => callableKind(node) === 'body',
      );
    const isFixed =
      ts.isPropertyAssignment(first) || (ts.isVariableDeclaration(first) && first.parent.flags & ts.NodeFlags.Const);
    const value = isFixed && unwrap(first.initializer);
    return value && (ts.isIdentifier(value) || ts.isPropertyAccessExpression(value)) ? targetsOf(value, depth + 1) : [];
  }

  const oracle: Oracle = { edges: new Map(), unjudged: new Set() };
  function judge(call, caller) {
    const callee = unwrap(call.expression);
    const isMember = ts.isPropertyAccessExpression(callee);
    if (!isMember && !ts.isIdentifier(callee) && callee.kind !== ts.SyntaxKind.SuperKeyword) return;
    const name = (isMember ? callee.name : callee).text ?? 'super';
    const targets = targetsOf(callee);
    for (const target of targets) oracle.edges.set(`${siteOf(caller)}>${siteOf(target)}`, { name, line: lineOf(call) });
    if (targets.length === 0 && isMember && !checker.getSymbolAtLocation(callee))
      oracle.unjudged.add(`${siteOf(caller)}>${name}`);
  }
  function visit(node, outer) {
    const kind = callableKind(node);
    const isHeld = ts.isFunctionExpression(node) && (holdsValue(node.parent) || isAssignment(node.parent));
    let caller = ts.isAccessor(node) || (kind && kind !== 'interface' && !isHeld) ? node : outer;
    if (isAssignment(node) && callableKind(node.left)) caller = node.left;
    if (ts.isCallExpression(node) || ts.isNewExpression(node)) judge(node, caller);
    ts.forEachChild(node, (child) => visit(child, caller));
  }
  for (const source of sources) visit(source, source);
  return oracle;
}
