import fs from 'node:fs';
import { badArgument, InputError, messageOf } from '../../base/errors';
import { readText } from '../../base/read-text';
import { defineCommand, EXIT, formatMode } from '../../toolkit/command';
import { checkInput } from '../../toolkit/tool';
import { renderResult } from './render';
import { firstPrompt } from './reproduce';
import { reproduceFinding } from './reproduce-finding';
import type { Edit } from './result';

/** A flag's value is a file's name, or the text itself. */
function textOf(parameter: string, value: string): string {
  if (!fs.existsSync(value) && !/^[^\s([{]+\.(?:[cm]?js|json)$/.test(value)) return value;
  const { text, problem } = readText(value);
  if (text === undefined)
    throw badArgument(parameter, `${value} ${problem}.`, { give: 'a readable file, or the text itself' });
  return text;
}

function editsIn(text: string): Edit[] {
  try {
    return JSON.parse(text) as Edit[];
  } catch (error) {
    throw badArgument('edits', `It is not JSON: ${messageOf(error)}.`, { give: 'a list of { file, find, replace }' });
  }
}

export const reproduceCommand = defineCommand({
  name: 'reproduce',
  summary: 'Run a finding in a sandbox to see it fail, and check a fix',
  tool: reproduceFinding,
  argument: { syntax: '<FILE:LINE>', parameter: 'file' },
  hidden: ['line'],
  examples: [
    'reproduce src/orders.ts:42',
    'reproduce src/orders.ts:42 --claim "An empty cart divides by zero"',
    'reproduce src/orders.ts:42 --patch | git apply',
    'reproduce src/orders.ts:42 --script repro.js --edits fix.json',
  ],
  prepare({ file: place, script, edits, ...rest }) {
    const [, file, line] = /^(.+?):(\d+)(?::\d+)?$/.exec(place) ?? [];
    if (file === undefined)
      throw badArgument(undefined, `${place} names no line.`, { give: 'FILE:LINE, such as src/orders.ts:42' });
    const given = edits as string | undefined;
    return {
      ...rest,
      file,
      line: Number(line),
      script: script && textOf('script', script),
      edits: given ? editsIn(textOf('edits', given)) : undefined,
    };
  },
  render: renderResult,
  exitCode: ({ status }) => (status === 'unavailable' || status === 'inconclusive' ? EXIT.failed : EXIT.done),
  modes: [
    formatMode(reproduceFinding, '--patch', 'Print only the fix, as a diff, if it is verified.', ({ fix, reason }) => {
      if (!fix?.verified) throw new InputError(`There is no verified fix. ${reason} ${fix?.reason ?? ''}`.trim());
      // A terminal would obey these, and a patch cannot be escaped.
      if (/[^\P{Cc}\t\n\r]/u.test(fix.patch))
        throw new InputError('The patch holds control characters. Read it with --json.');
      return { text: fix.patch };
    }),
    {
      flag: '--print-prompt',
      description: 'Print the first prompt, and send nothing.',
      async run(input, workspace, task) {
        const request = checkInput(reproduceFinding, input);
        return request.script === undefined
          ? firstPrompt(request, workspace, task)
          : { text: 'Nothing would be sent.' };
      },
    },
  ],
});
