import fs from 'node:fs';
import path from 'node:path';
import ts from 'typescript';

function fieldsOf(schema, at: string): string[] {
  return [
    ...(schema.enum ?? []).map((value) => `${at} = ${value}`),
    ...(schema.anyOf ?? []).flatMap((form) => fieldsOf(form, at)),
    ...(schema.items ? fieldsOf(schema.items, `${at}[]`) : []),
    ...Object.entries(schema.properties ?? {}).flatMap(([name, field]) => [
      `${at}.${name}`,
      ...fieldsOf(field, `${at}.${name}`),
    ]),
  ];
}

function exportsOf(file: string): string[] {
  const { statements } = ts.createSourceFile(file, fs.readFileSync(file, 'utf8'), ts.ScriptTarget.Latest);
  return statements.flatMap((statement: any) => statement.exportClause?.elements.map(({ name }) => name.text) ?? []);
}

/**
 * Every name that callers may rely on, one a line. `tools` are as `tools/list` gives them, and `commandTools` likewise for
 * those that only the command line serves. A line that starts with "required" is a demand on callers, not an offer.
 */
export function publicNames({ root, tools, commandTools, program }): string[] {
  const { bin, contributes } = JSON.parse(fs.readFileSync(path.join(root, 'package.json'), 'utf8'));
  const names = [
    ...tools.map(({ name }) => `tool ${name}`),
    ...[...tools, ...commandTools].flatMap(({ name, inputSchema, outputSchema }) => [
      ...fieldsOf(inputSchema, `parameter ${name}`),
      ...(inputSchema.required ?? []).map((parameter) => `required ${name} ${parameter}`),
      ...fieldsOf(outputSchema, `reply ${name}`),
    ]),
    ...Object.keys(bin).map((name) => `bin ${name}`),
    ...program.commands.flatMap((command) => [
      `command ${command.name()}`,
      ...command.options.map(({ long }) => `flag ${command.name()} ${long}`),
      ...command.registeredArguments.flatMap(({ required, variadic }, i) => [
        `argument ${command.name()} ${i}`,
        ...(variadic ? [`argument ${command.name()} ${i}...`] : []),
        ...(required ? [`required ${command.name()} ${i}`] : []),
      ]),
    ]),
    ...contributes.commands.map(({ command }) => `editor-command ${command}`),
    ...Object.values<any>(contributes.views).flatMap((views) => views.map(({ id }) => `view ${id}`)),
    ...fieldsOf(contributes.configuration, 'setting'),
    ...exportsOf(path.join(root, 'engine/index.ts')).map((name) => `export ${name}`),
  ];
  return [...new Set(names)];
}
