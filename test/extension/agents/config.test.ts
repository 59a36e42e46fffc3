import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import fc from 'fast-check';
import { parse as parseJson } from 'jsonc-parser';
import { parse as parseToml, stringify as printToml } from 'smol-toml';
import { describe, expect, test } from 'vitest';
import { AGENTS } from '../../../extension/agents/agents';
import { ConfigProblem } from '../../../extension/agents/config-format';
import { connect, planConnection, printEntry } from '../../../extension/agents/connect';
import { makeProject } from '../../support/project';
import { codexVariables } from '../../../extension/agents/variables';

const [claude, codex, copilot, cursor] = AGENTS;
const server = { command: '/store/faultline', args: ['mcp'] };
const windows = {
  command: 'C:\\Apps\\Code "x"\\Code.exe',
  args: ['C:\\é\\f.cjs', 'mcp'],
  env: { ELECTRON_RUN_AS_NODE: '1' },
};
const edit = (agent, text: string, to = server) => (planConnection(agent, to, text) as any).text;

/** True if `after` is `before` with text put in and none taken out or moved. */
function onlyAdds(before: string, after: string) {
  let at = 0;
  for (const unit of after.split('')) if (unit === before[at]) at++;
  return at === before.length;
}

test("finds each agent's config, and follows its variable for another folder", () => {
  const relative = AGENTS.map((agent) => path.relative(os.homedir(), agent.configFile({})).replaceAll('\\', '/'));
  expect(relative).toEqual(['.claude.json', '.codex/config.toml', '.copilot/mcp-config.json', '.cursor/mcp.json']);
  const env = { CLAUDE_CONFIG_DIR: '/a', CODEX_HOME: '/b', COPILOT_HOME: '/c' };
  expect([claude, codex, copilot].map((agent) => agent.configFile(env))).toEqual(
    ['/a/.claude.json', '/b/config.toml', '/c/mcp-config.json'].map((file) => path.resolve(file)),
  );
});

test.each(AGENTS)('$label: writes the entry that it showed, and has nothing to do the second time', (agent) => {
  const parse = agent.format === 'json' ? JSON.parse : parseToml;
  for (const to of [server, windows]) {
    const text = edit(agent, '', to);
    expect(parse(text)).toEqual(parse(printEntry(agent, to)));
    expect(parse(text)[agent.section].faultline.command).toBe(to.command);
    expect(planConnection(agent, to, text)).toEqual({ change: 'none' });
  }
});

describe('JSON', () => {
  test('keeps comments with their lines, tabs, line ends and the byte order mark', () => {
    const lines = [
      '\uFEFF// mine',
      '{',
      '\t"mcpServers": {',
      '\t\t"db": {"command":"db"} // staging, only',
      '\t},',
      '\t"n": 12345678901234567890',
      '}',
    ];
    expect(edit(cursor, lines.join('\r\n')).split('\r\n')).toEqual([
      ...lines.slice(0, 3),
      '\t\t"db": {"command":"db"}, // staging, only',
      '\t\t"faultline": {',
      '\t\t\t"command": "/store/faultline",',
      '\t\t\t"args": [',
      '\t\t\t\t"mcp",',
      '\t\t\t\t"--root",',
      '\t\t\t\t"${workspaceFolder}"',
      '\t\t\t]',
      '\t\t}',
      ...lines.slice(4),
    ]);
  });

  test.each([
    '{}',
    '// nothing yet',
    '{"a":1,}',
    '{ "mcpServers": {} }',
    '{"mcpServers":{ /* none */ }}',
    '{"a":1 // last\n}',
  ])('only adds to %s', (text) => {
    expect(onlyAdds(text, edit(claude, text))).toBe(true);
    expect(parseJson(edit(claude, text)).mcpServers.faultline).toEqual({ type: 'stdio', ...server });
  });

  test("updates an older entry's command, and keeps the user's own keys", () => {
    const old = { command: 'npx', args: ['faultline', 'mcp'], tools: ['scan_project'], env: { MINE: '1' } };
    const plan: any = planConnection(copilot, windows, JSON.stringify({ mcpServers: { faultline: old } }, null, 2));
    expect(plan).toMatchObject({ change: 'update', oldCommand: 'npx faultline mcp' });
    expect(JSON.parse(plan.text).mcpServers.faultline).toEqual({
      ...windows,
      type: 'local',
      tools: ['scan_project'],
      timeout: 600_000,
      env: { MINE: '1', ELECTRON_RUN_AS_NODE: '1' },
    });
  });

  test('leaves our entry alone when the user has added arguments', () => {
    const text = JSON.stringify({ mcpServers: { faultline: { ...server, args: ['mcp', '--root', 'api'] } } });
    expect(planConnection(claude, server, text)).toEqual({ change: 'none' });
  });

  test('only adds to any config, which stays strict JSON', () => {
    const table = fc.dictionary(fc.stringMatching(/^[\w "\\]{0,8}$/), fc.jsonValue({ maxDepth: 2 }), { maxKeys: 4 });
    const property = fc.property(
      table,
      fc.option(table, { nil: undefined }),
      fc.constantFrom(0, 2, 4, '\t'),
      (rest, mcpServers, indent) => {
        const text = JSON.stringify({ mcpServers, ...rest }, null, indent);
        const before = JSON.parse(text);
        const faultline = { type: 'stdio', ...server };
        expect(onlyAdds(text, edit(claude, text))).toBe(true);
        expect(JSON.parse(edit(claude, text))).toEqual({ ...before, mcpServers: { ...before.mcpServers, faultline } });
      },
    );
    fc.assert(property, { seed: 1, numRuns: 150 });
  });
});

describe('TOML', () => {
  const released = '[mcp_servers.faultline]\ncommand = "/store/faultline"\nargs = ["mcp"]\ntool_timeout_sec = 600\n';
  const variables = `env_vars = ["${codexVariables({}).join('", "')}"]\n`;
  const entry = released + variables;
  const entryIn = (text: string) => parseToml(text).mcp_servers['faultline'];

  test("offers a released entry the variables that it lacks, with the user's own and those of a gateway", () => {
    const gateway = '[model_providers.house]\nenv_key = "HOUSE_KEY"\nenv_http_headers = { X-Team = "HOUSE_TEAM" }\n';
    const plan: any = planConnection(codex, server, `${released}env_vars = ["MINE"]\n${gateway}`);
    expect(plan).toMatchObject({ change: 'amend', disabled: false });
    const names = ['MINE', 'HOUSE_KEY', 'HOUSE_TEAM', 'ANTHROPIC_BASE_URL', 'HTTPS_PROXY', 'CODEX_HOME'];
    expect(entryIn(plan.text)).toEqual({ ...entryIn(released), env_vars: expect.arrayContaining(names) });
    expect(planConnection(codex, server, plan.text)).toEqual({ change: 'none' });
  });

  test.each([
    ['amend', entry],
    ['update', entry.replace('/store/faultline', 'npx')],
  ])('does not take a disabled entry for connected, and enables it in an %s', (change, text) => {
    const plan: any = planConnection(codex, server, `${text}enabled = false # later\n`);
    expect(plan).toMatchObject({ change, disabled: true, text: `${entry}enabled = true # later\n` });
  });

  test('appends a table, and leaves every byte before it', () => {
    const text =
      '# mine\nmodel = "m"  # fast\nbig = 9007199254740993\nday = 2020-01-02\n[mcp_servers.db]\ncommand = "db"';
    expect(edit(codex, text)).toBe(`${text}\n\n${entry}`);
    expect(edit(codex, 'a = 1\r\n')).toBe(`a = 1\n\n${entry}`.replaceAll('\n', '\r\n'));
  });

  test('updates an older entry in place, around its comments and its own settings', () => {
    const around = (command: string, args: string) =>
      `[mcp_servers."faultline"] # ours\ncommand = ${command} # by hand\ntool_timeout_sec = 5\n${variables}args = ${args}\n\n[mcp_servers.db]\ncommand = "db"\n`;
    expect(edit(codex, around('"n#px"', '[\n  "faultline", # package\n  "mcp",\n]'))).toBe(
      around('"/store/faultline"', '["mcp"]'),
    );
  });

  test("adds a missing key to our table, and does not take the next table's", () => {
    const text = edit(codex, '[mcp_servers.faultline]\ncommand = "x"\n[mcp_servers.db]\nargs = ["db"]\n');
    expect(parseToml(text).mcp_servers).toEqual({
      faultline: { ...server, tool_timeout_sec: 600, env_vars: codexVariables({}) },
      db: { args: ['db'] },
    });
  });

  test.each([
    'mcp_servers = {}\n',
    'mcp_servers = { db = { command = "db" } }\n',
    'mcp_servers.db.command = "db"\n',
    'note = """\n[mcp_servers.faultline]\n"""\n',
  ])('only adds to %j', (text) => {
    expect(onlyAdds(text, edit(codex, text))).toBe(true);
    expect(parseToml(edit(codex, text)).mcp_servers['faultline']).toMatchObject(server);
  });

  test('only adds to any config', () => {
    const table = fc.dictionary(fc.stringMatching(/^[a-z. ]{1,6}$/), fc.oneof(fc.string(), fc.integer()), {
      maxKeys: 3,
    });
    const property = fc.property(table, fc.dictionary(fc.stringMatching(/^[a-z]{1,5}$/), table), (rest, servers) => {
      const text = printToml({ ...rest, mcp_servers: servers });
      expect(edit(codex, text).startsWith(text)).toBe(true);
      expect(Object.keys(parseToml(edit(codex, text)).mcp_servers)).toEqual([...Object.keys(servers), 'faultline']);
    });
    fc.assert(property, { seed: 1, numRuns: 100 });
  });
});

test('answers arbitrary text with an edit or a named problem', () => {
  const pieces = [
    '{',
    '}',
    '[',
    ']',
    '"mcpServers"',
    '"faultline"',
    'mcp_servers',
    'faultline',
    '.',
    ':',
    '=',
    ',',
    '\n',
    '//',
    '#',
    '"',
    '1',
  ];
  const text = fc.array(fc.constantFrom(...pieces), { maxLength: 12 }).map((parts) => parts.join(''));
  const property = fc.property(text, fc.constantFrom(claude, codex), (content, agent) => {
    let edited: string;
    try {
      edited = edit(agent, content);
    } catch (error) {
      return error instanceof ConfigProblem;
    }
    return planConnection(agent, server, edited).change === 'none';
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

describe('on disk', () => {
  const posix = test.skipIf(process.platform === 'win32');
  const modeOf = (file: string) => fs.statSync(file).mode & 0o777;
  const hasEntry = (file: string) => 'faultline' in JSON.parse(fs.readFileSync(file, 'utf8')).mcpServers;

  test.each([
    [claude, '{\n  "a": 1\n  "b": 2\n}', 'is not valid JSON (comma expected on line 3)'],
    [claude, '[]', 'does not hold a JSON object'],
    [claude, '{ "mcpServers": [] }', 'has a "mcpServers" that is not a set of keys and values'],
    [claude, '{ "mcpServers": {}, "mcpServers": {} }', 'cannot be edited without changing other settings'],
    [claude, '{ "mcpServers": { "faultline": { "url": "x" } } }', 'already has a remote server named "faultline"'],
    [claude, Buffer.from('{ "name": "Zoë" }', 'latin1'), 'is not UTF-8 text'],
    [codex, 'a = 1\nkey = "secret\n', /^is not valid TOML \((?!.*secret).* on line 2\)$/],
    [codex, '[mcp_servers]\nfaultline = { command = "x" }\n', 'cannot be edited without changing other settings'],
  ])('refuses config %# with the cause, and leaves it as it was', (agent, content, cause) => {
    const folder = makeProject({ config: content });
    expect(() => connect(agent, server, path.join(folder, 'config'))).toThrow(cause);
    expect(fs.readFileSync(path.join(folder, 'config'))).toEqual(Buffer.from(content));
    expect(fs.readdirSync(folder)).toEqual(['config']);
  });

  test('refuses a folder, and a read-only file', () => {
    const folder = makeProject({ config: '{}' });
    expect(() => connect(claude, server, folder)).toThrow('is not a regular file');
    fs.chmodSync(path.join(folder, 'config'), 0o444);
    expect(() => connect(claude, server, path.join(folder, 'config'))).toThrow('it is read-only');
    expect(fs.readFileSync(path.join(folder, 'config'), 'utf8')).toBe('{}');
  });

  posix('makes a new config private, and keeps the permissions of an old one', () => {
    const folder = makeProject({ old: '{}' });
    fs.chmodSync(path.join(folder, 'old'), 0o664);
    for (const name of ['old', 'deep/new']) expect(connect(claude, server, path.join(folder, name))).toBe('add');
    expect([modeOf(path.join(folder, 'old')), modeOf(path.join(folder, 'deep/new'))]).toEqual([0o664, 0o600]);
  });

  posix('writes through symbolic and hard links, even one that leads nowhere yet', () => {
    const folder = makeProject({ 'dotfiles/soft': '{}', 'dotfiles/hard': '{}' });
    const at = (name: string) => path.join(folder, name);
    fs.symlinkSync('dotfiles/soft', at('soft'));
    fs.symlinkSync('dotfiles/absent', at('absent'));
    fs.linkSync(at('dotfiles/hard'), at('hard'));
    for (const name of ['soft', 'absent', 'hard']) {
      connect(claude, server, at(name));
      expect(hasEntry(at(`dotfiles/${name}`))).toBe(true);
    }
    expect(fs.readlinkSync(at('soft'))).toBe('dotfiles/soft');
    expect(fs.readdirSync(folder).sort()).toEqual(['absent', 'dotfiles', 'hard', 'soft']);
  });
});
