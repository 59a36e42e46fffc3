import { isTypeFlagSet, unionConstituents } from 'ts-api-utils';
import ts from 'typescript';
import type { TypeFact, TypeQuestion } from './checker';

/** What the compiler knows about single calls and names. Only their own types are worked out, not the file's. */

/** The call whose callee ends at an offset, as a `Reference` names it. */
function callAt(node: ts.Node, end: number): ts.CallExpression | undefined {
  if (end < node.pos || end > node.end) return undefined;
  const inner = node.forEachChild((child) => callAt(child, end));
  return (
    inner ?? (ts.isCallExpression(node) && node.expression.end >= end && node.arguments.pos > end ? node : undefined)
  );
}

function nameAt(node: ts.Node, position: number): ts.Node | undefined {
  if (position < node.pos || position >= node.end) return undefined;
  return ts.isIdentifier(node) ? node : node.forEachChild((child) => nameAt(child, position));
}

const isVague = (type: ts.Type): boolean =>
  isTypeFlagSet(type, ts.TypeFlags.Any | ts.TypeFlags.Unknown | ts.TypeFlags.Instantiable | ts.TypeFlags.Never);

function aboutCall(program: ts.Program, call: ts.CallExpression): TypeFact {
  const checker = program.getTypeChecker();
  const signature = checker.getResolvedSignature(call);
  const declaration = signature?.declaration;
  if (!signature || !declaration) return {};
  // The declared result: that of the call itself also has the `undefined` of a `?.` before it.
  const declared = checker.getSignatureFromDeclaration(declaration as ts.SignatureDeclaration)?.getReturnType();
  const parts = unionConstituents(signature.getReturnType()).filter(
    ({ flags }) => !ts.isOptionalChain(call) || !(flags & ts.TypeFlags.Undefined),
  );
  if (!declared || parts.some(isVague)) return {};
  const isPromise = (type: ts.Type): boolean => type.getSymbol()?.name === 'Promise';
  const isThenable = (type: ts.Type): boolean => type.getProperty('then') !== undefined;
  const settled = unionConstituents(checker.getAwaitedType(declared) ?? declared);
  const has = (flag: ts.TypeFlags): boolean => settled.some(({ flags }) => flags & flag);
  const file = declaration.getSourceFile();
  return {
    promise: parts.every(isPromise) || (parts.some(isThenable) ? undefined : false),
    nullable: has(ts.TypeFlags.Null) ? 'null' : has(ts.TypeFlags.Undefined) ? 'undefined' : undefined,
    installed: program.isSourceFileFromExternalLibrary(file) && file.isDeclarationFile,
  };
}

export function factAbout(program: ts.Program, source: ts.SourceFile, question: TypeQuestion): TypeFact {
  if ('callee' in question) {
    const call = callAt(source, question.callee);
    return call ? aboutCall(program, call) : {};
  }
  const lineStart = source.getLineStarts()[question.line - 1] ?? source.end;
  const name = nameAt(source, lineStart + question.column - 1);
  const checker = program.getTypeChecker();
  const isShorthand = name && ts.isShorthandPropertyAssignment(name.parent);
  const symbol = isShorthand
    ? checker.getShorthandAssignmentValueSymbol(name.parent)
    : name && checker.getSymbolAtLocation(name);
  const target = symbol && symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
  // The compiler gives every file the DOM's names, and in JavaScript takes an assignment for a declaration.
  const isDeclared = (node: ts.Node): boolean =>
    !program.isSourceFileDefaultLibrary(node.getSourceFile()) && node.getSourceFile() !== source;
  return { declared: target?.declarations?.some(isDeclared) };
}
