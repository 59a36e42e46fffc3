import path from 'node:path';
import ts from 'typescript';
import { expect, test } from 'vitest';
import { triageFeature } from '../../../engine/features/triage';
import { reviewProject } from '../predict/scripted-model';

const { fileFindings, ignoreComment } = triageFeature.queries;

/** What the code does, without its comments and layout. */
const compiled = (text: string) => {
  const compilerOptions = { jsx: ts.JsxEmit.React, removeComments: true, target: ts.ScriptTarget.ES5 };
  const { outputText } = ts.transpileModule(text, { compilerOptions, fileName: 'a.tsx' });
  return outputText.replace(/("(?:\\.|[^"\\])*")|\s+/g, '$1');
};

async function ignore(name: string, text: string) {
  const { root, workspace } = reviewProject({ [name]: text });
  const file = path.join(root, name);
  const [finding] = (await fileFindings({ file }, workspace, {})).findings;
  const { column, before, after } = await ignoreComment({ ...finding, detector: finding.detector }, workspace, {});
  const lines = text.split('\n');
  const line = lines[finding.line - 1];
  lines[finding.line - 1] = `${line.slice(0, column - 1)}${before}why${after}${line.slice(column - 1)}`;
  workspace.setOverlay(file, lines.join('\n'));
  return { text: lines.join('\n'), left: await fileFindings({ file }, workspace, {}) };
}

test.each([
  ['code', 'return nmae;'],
  ['a template', 'return `Dear\n  ${name}, or ${nmae}`;'],
  ['the last line of a template', 'return `Dear\n` + nmae;'],
  ['JSX text', 'return <p>\n    Hello\n    dear {nmae}\n  </p>;'],
  ['JSX children', 'return <p>\n    Hello\n    {nmae}\n  </p>;'],
  ['JSX attributes', 'return <p\n    id={nmae}\n  />;'],
  ['the last line of a comment', '/* one\n  two */ console.log(nmae);'],
])('in %s, the comment silences the finding and changes no output', async (_, body) => {
  const before = `export function greet(name) {\n  ${body}\n}\n`;
  const { text, left } = await ignore('a.jsx', before);
  expect(left).toMatchObject({ findings: [], gaps: [] });
  expect(compiled(text)).toBe(compiled(before));
});

test.each([
  ['a.jsx', 'export const a = (name) => <p>\n  Hello\n  dear <Nmae />\n</p>;\n'],
  ['a.svelte', '<script>nmae.length</script>\n'],
])('in %s, refuses where no comment fits', async (name, text) => {
  await expect(ignore(name, text)).rejects.toThrow(/would change the text.*Dismiss/);
});
