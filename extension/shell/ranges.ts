import * as vscode from 'vscode';

/** A 1-based line of a document that may have grown shorter since the line was reported. */
export function lineOf(document: vscode.TextDocument, line: number): vscode.TextLine {
  return document.lineAt(Math.max(0, Math.min(line, document.lineCount) - 1));
}

/** The line without its indentation. */
export function codeRange(document: vscode.TextDocument, line: number): vscode.Range {
  const { range, firstNonWhitespaceCharacterIndex } = lineOf(document, line);
  return range.with(range.start.with({ character: firstNonWhitespaceCharacterIndex }));
}

/** A function's own name where its line spells it, and else the line. */
export function nameRange(document: vscode.TextDocument, line: number, name: string): vscode.Range {
  const { text, lineNumber } = lineOf(document, line);
  const own = name.slice(name.lastIndexOf('.') + 1);
  const word = [...text.slice(0, 1000).matchAll(/[\p{ID_Continue}$#]+/gu)].find(([found]) => found === own);
  return word
    ? new vscode.Range(lineNumber, word.index, lineNumber, word.index + own.length)
    : codeRange(document, line);
}
