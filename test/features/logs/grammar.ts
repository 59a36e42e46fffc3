import fc from 'fast-check';

const { constantFrom: oneOf, oneof, tuple } = fc;
const json = JSON.stringify;

const word = oneOf(
  ...'up ok a shards failed Error: user for at GET /a 0 7 500 eth0 a.js:1 k=v "q" [ ] { } , | ^ \\ é'.split(' '),
);
const repeated = (part: fc.Arbitrary<string>, gap: string, max: number): fc.Arbitrary<string> =>
  tuple(part, fc.integer({ min: 1, max })).map(([text, times]) =>
    Array.from({ length: times }, (_, i) => text.replaceAll('7', String(i))).join(gap),
  );
const phrase = fc.array(word, { minLength: 1, maxLength: 4 }).map((words) => words.join(' '));
const message = fc
  .array(oneof(phrase, repeated(phrase, ' ', 40)), { minLength: 1, maxLength: 3 })
  .map((parts) => parts.join(' '));

const frame = tuple(
  oneOf('f', 'new A', 'async a.b [as c]', '', '<anonymous>'),
  oneOf('/app/src/a.js', 'C:\\a b\\a.ts', 'http://h:1/a.tsx?t=1', 'node:fs'),
  fc.nat(9),
).chain(([name, file, line]) =>
  oneOf(
    `    at ${name} (${file}:${line}:7)`,
    `at ${file}:${line}:7`,
    `${name}@${file}:${line}:7`,
    `${name} @ ${file}:${line}`,
    ` ❯ ${name} ${file}:${line}:7`,
    ` ⨯ ${file} (${line}:7) @ ${name}`,
    `${file}:${line}\nx\n ^`,
    `> ${line} | x`,
  ),
);
const error = tuple(
  oneOf('TypeError: ', 'Caused by: Error: ', 'Uncaught ', ''),
  message,
  fc.array(repeated(frame, '\n', 40), { maxLength: 3 }),
).map(([name, text, frames]) => [name + text, ...frames].join('\n'));
const content = oneof(message, error);

const record = tuple(
  oneOf('msg', 'message', 'log', '@message', 'stack'),
  content,
  oneOf({}, { level: 50 }, { status: 'info' }, { stream: 'stdout', _p: 'P' }, { stream: 'stdout', time: 1 }),
).map(([key, text, rest]) => ({ [key]: text, ...rest }));
const { nested } = fc.letrec<{ nested: unknown }>((tie) => ({
  nested: oneof(
    { maxDepth: 4 },
    record,
    fc.array(tie('nested'), { maxLength: 3 }),
    fc.dictionary(oneOf('events', 'exception', 'frames', 'err', 'cause', 'row'), tie('nested'), { maxKeys: 2 }),
    tie('nested').map((value) => ({ message: json(value) })),
  ),
}));

const block = oneof(
  tuple(
    oneOf(
      '',
      'INFO ',
      '2026-03-01 ERROR ',
      'Mar  1 10:00:00 h p[7]: ',
      '7:M 01 Mar 2026 10:00:00 * ',
      'npm error ',
      '##[error]',
    ),
    content,
  ).map((parts) => parts.join('')),
  content.map((text) => `level=error msg="${text}"`),
  tuple(
    oneOf(
      '✖ a (1ms)',
      'not ok 7 - a\n  ---',
      ' FAIL  a > b',
      '  ● a › b',
      '  7) a',
      '  console.log',
      '# fail 7',
      '```',
    ),
    content,
  ).map((parts) => parts.join('\n')),
  tuple(nested, oneOf(0, 2)).map(([value, indent]) => json(value, null, indent)),
);
const wrapper = oneOf(
  '',
  '',
  '',
  'api | ',
  '> ',
  'job\tstep\t2026-03-01T10:00:00Z ',
  '2026-03-01T10:00:00Z stdout P ',
  '#7 1.7 ',
);
const wrapped = tuple(wrapper, block).map(([prefix, text]) => text.replace(/^/gm, prefix));
const cutShort = tuple(wrapped, fc.nat(300)).map(([text, length]) => text.slice(0, length));
const table = fc
  .array(tuple(content, fc.boolean()))
  .map((rows) =>
    ['time,message', ...rows.map(([text, quoted]) => `1,${quoted ? `"${text.replaceAll('"', '""')}"` : text}`)].join(
      '\n',
    ),
  );

/** Logs in every form that is read, with repeats within a line and of lines, and with parts cut short. */
export const logText: fc.Arbitrary<string> = oneof(
  {
    weight: 9,
    arbitrary: fc
      .array(oneof(wrapped, cutShort, repeated(wrapped, '\n', 6)), { minLength: 1, maxLength: 8 })
      .map((blocks) => blocks.join('\n')),
  },
  { weight: 1, arbitrary: table },
);
