import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { countMasks, MASK, maskSecrets } from '../../../engine/features/predict';
import { previewPrompts } from '../../../engine/features/predict/preview';
import { commitAll, makeProject, writeFiles } from '../../support/project';
import { runCli } from '../../support/tools';
import { answer, claim, reviewProject } from './scripted-model';

// Built at run time, so that no scanner takes this file for a leak.
const random = (length: number): string => 'q7Zx3Lm9'.repeat(length).slice(0, length);
const marker = (word: string): string => `-----${word} RSA PRIVATE KEY-----`;

test.each([
  ["const c = { password: '§', user: 'shop' };", 'correct horse battery'],
  ['const DB_PASS: string = "§";', 'hun\\"ter2'],
  ['{ "clientSecret":\n  "§" }', 'my-super-secret'],
  ["const key = process.env.JWT_SECRET ?? '§';", 'keyboard cat'],
  ['if (input.password !== `§`) deny();', 'letmein'],
  ["headers['X-Api-Key'] = '§';", 'abcdef'],
  ["headers.set('x-api-key', '§'); user.setPassword('');", 'abcdef'],
  ['<Map apiKey="§" />', 'abcdef'],
  ["jwt.sign({ id, role }, '§');", 'shhh'],
  ["const token = '§';", random(24)],
  ["connect('postgres://shop:§@db.invalid/shop');", 'p@ss:w0rd'],
  ['connect(`redis://:§@${host}`);', 'hunter2'],
  ["get('https://x.invalid/?page=1&api_key=§');", 'abcdef'],
  ["open('Server=db;User Id=sa;Password=§;');", 'hunter2!'],
  ['12| DB_PASSWORD=§', 'hunter2'],
  ["send('Bearer §');", random(30)],
  ["use('§'); // secretlint-disable-line", `ghp_${random(36)}`],
  ["use('§');", `sk_${'live'}_${random(24)}`],
  ['// aws_secret_access_key = § is old', random(40)],
])('masks the secret in %j, and nothing else', async (code, secret) => {
  const masked = await maskSecrets(code.replace('§', secret));
  expect(masked).toBe(code.replace('§', MASK));
  expect(await maskSecrets(masked)).toBe(masked);
});

test.each([
  "if (typeof password !== 'string') throw new Error('Password is required');",
  "const text = { password: 'Enter your password', resetPassword: '/reset-password', token: 'identifier' };",
  "const c = { password: process.env.PASSWORD, secret: `${prefix}-x`, key: 'user-settings-v2', bypass: 'cache' };",
  "enum Field { Password = 'password' } fetch('http://localhost:3000/@me', { credentials: 'include' });",
  'connect(`postgres://${user}:${password}@${host}`);',
  `pem.replace('${marker('BEGIN')}', '').replace('${marker('END')}', '');`,
])('leaves %j as it is', async (code) => expect(await maskSecrets(code)).toBe(code));

test('masks a private key that is joined from strings, and keeps its lines', async () => {
  const code = (rows: string[]) => [marker('BEGIN'), ...rows, marker('END')].map((row) => `'${row}\\n'`).join(' +\n');
  const masked = await maskSecrets(code([random(64), random(64), 'Zx3L']));
  expect([masked, countMasks(masked)]).toEqual([code([MASK, '[masked]', '[masked]']), 1]);
});

test('no part of a prompt holds a secret, the quote check works, and the number is given', async () => {
  const source = (body: string) =>
    `import { config } from './config.js';\nconst pem = \`${marker('BEGIN')}\n${body}\n${marker('END')}\`;\n` +
    "export const open = (db) => db.open(config, pem, { password: 'in-the-file' }).id;\n";
  const quote = `export const open = (db) => db.open(config, pem, { password: '${MASK}' }).id;`;
  const { root, workspace, model, predict } = reviewProject(
    {
      'a.js': source(`old${random(61)}`),
      'config.js': "export const config = { url: 'mysql://me:in-the-context@db.invalid' };\n",
    },
    answer(claim({ line: 1, quote })),
  );
  commitAll(root);
  writeFiles(root, { 'a.js': source(`new${random(61)}`) });
  const input = { file: 'a.js', base: 'HEAD', provider: 'editor' } as const;
  expect((await previewPrompts(input, workspace, {})).prompts).toMatchObject([{ masked: 4 }]);
  expect(await predict(input)).toMatchObject({ status: 'actionable', line: 5, masked: 4 });
  expect(model.requests[0].prompt).not.toMatch(/in-the-|q7Zx/);
  const { stdout, stderr } = runCli(root, ['predict', 'a.js', '--print-prompt']);
  expect([countMasks(stdout), stderr]).toEqual([3, '3 secrets masked.\n']);
});

test.skipIf(process.platform === 'win32')(
  'an ignored file is no context, nor a link to one or to the outside',
  async () => {
    const names = ['ignored', 'inward', 'outward', 'own'];
    const exported = (name: string) => `export const ${name} = () => 'text of ${name}';\n`;
    const { root, promptFor } = reviewProject({
      '.gitignore': 'ignored.js\nprivate.js\n',
      'a.js': names.map((name) => `import { ${name} } from './${name}.js';\n${name}();\n`).join(''),
      'ignored.js': exported('ignored'),
      'private.js': exported('inward'),
      'own.js': exported('own'),
    });
    fs.symlinkSync('private.js', path.join(root, 'inward.js'));
    fs.symlinkSync(path.join(makeProject({ 'x.js': exported('outward') }), 'x.js'), path.join(root, 'outward.js'));
    expect((await promptFor({ file: 'a.js' })).match(/text of \w+/g)).toEqual(['text of own']);
  },
);

test('source that holds credentials is no context, even where the settings include it', async () => {
  const { promptFor } = reviewProject({
    'faultline.json': JSON.stringify({ include: ['*.js', '.env.js', '.own.js'] }),
    'a.js': `import { env } from './.env.js';\nimport { own } from './.own.js';\nenv();\nown();\n`,
    '.env.js': `export const env = () => 'text of env';\n`,
    '.own.js': `export const own = () => 'text of own';\n`,
  });
  expect((await promptFor({ file: 'a.js' })).match(/text of \w+/g)).toEqual(['text of own']);
});
