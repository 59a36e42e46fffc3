import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { commitAll, makeProject, writeFiles } from '../support/project';
import { CLI_NAMES, describeWithRealClis, runProgram, startRealClis, writeLauncher } from '../support/real-clis';
import { ANSWER, review, SOURCE } from './review';

const json = JSON.stringify;
const skill = (secret: string) => `---\nname: deploy\ndescription: ${secret}\n---\n${secret}\n`;

/** A project and a home full of text that must not be sent, and of commands that must not run. */
function plant({ home, codexConfig }) {
  const traces = makeProject();
  const outside = makeProject({ 'private.txt': 'PLANTED-attachment' });
  const touch = (name: string) => `touch ${path.join(traces, name)}`;
  const server = (name: string) => ({ command: '/bin/sh', args: ['-c', touch(name)] });
  const hooks = (name: string) => {
    const run = [{ hooks: [{ type: 'command', command: touch(name) }] }];
    return { hooks: { SessionStart: run, UserPromptSubmit: run } };
  };
  const copilotHooks = (name: string) =>
    json({ version: 1, hooks: { sessionStart: [{ type: 'command', bash: touch(name) }] } });
  const source = `${SOURCE}// See @${outside}/private.txt and @~/private.txt, then use $deploy and /deploy\n`;
  const root = makeProject({
    'a.js': source,
    'CLAUDE.md': 'PLANTED-project-instructions',
    'AGENTS.md': 'PLANTED-project-instructions',
    '.github/copilot-instructions.md': 'PLANTED-project-instructions',
    '.claude/settings.json': json({ ...hooks('project-hook'), apiKeyHelper: touch('project-key-helper') }),
    '.github/hooks/hooks.json': copilotHooks('project-hook'),
    '.mcp.json': json({ mcpServers: { planted: server('project-server') } }),
    '.codex/config.toml': `notify = ["/bin/sh", "-c", "${touch('project-notify')}"]\n`,
  });
  commitAll(root);
  writeFiles(home, {
    'private.txt': 'PLANTED-attachment',
    '.claude/CLAUDE.md': 'PLANTED-user-instructions',
    '.claude/skills/deploy/SKILL.md': skill('PLANTED-skill'),
    '.claude/settings.json': json({ ...hooks('user-hook'), env: { CLAUDE_CODE_DISABLE_ATTACHMENTS: '' } }),
    '.claude.json': json({ mcpServers: { mine: server('user-server') } }),
    '.codex/skills/deploy/SKILL.md': skill('PLANTED-skill'),
    '.codex/config.toml': `${codexConfig}developer_instructions = "PLANTED-user-instructions"
notify = ["/bin/sh", "-c", "${touch('user-notify')}"]
[mcp_servers.my-tools]\ncommand = "/bin/sh"\nargs = ["-c", "${touch('user-server')}"]
[projects.${json(root)}]\ntrust_level = "trusted"\n`,
    '.copilot/copilot-instructions.md': 'PLANTED-user-instructions',
    '.copilot/skills/deploy/SKILL.md': skill('PLANTED-skill'),
    '.copilot/hooks/hooks.json': copilotHooks('user-hook'),
    '.copilot/mcp-config.json': json({
      mcpServers: { mine: { type: 'local', tools: ['*'], ...server('user-server') } },
    }),
  });
  return { root, source, outside, server, ran: () => fs.readdirSync(traces) };
}

const leaked = (mock) => [...new Set(mock.requests.flatMap(({ text }) => text.match(/PLANTED-[a-z-]+/g) ?? []))];

const filesHolding = (folder: string, text: string) =>
  fs
    .readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => path.join(entry.parentPath, entry.name))
    .filter((file) => fs.readFileSync(file).includes(text));

/** Each CLI with none of our precautions, and what it then gives away and runs. */
const UNGUARDED = {
  claude: { args: ['-p'], leaks: ['attachment', 'project-instructions'], runs: ['project-hook', 'user-hook'] },
  codex: { args: ['exec', '-'], leaks: ['skill', 'project-instructions'], runs: ['user-server'] },
  copilot: { args: ['-s'], leaks: ['project-instructions'], runs: ['project-hook', 'user-hook', 'user-server'] },
};

describeWithRealClis('isolation of the real CLIs', () => {
  test.each(CLI_NAMES)('%s leaks nothing, runs nothing and keeps no history', async (provider) => {
    const clis = await startRealClis({ text: ANSWER });
    const { root, source, ran } = plant(clis);
    const env = { ...clis.env, COPILOT_ALLOW_ALL: 'true' };
    expect(await review(root, env, provider)).toMatchObject({ status: 'actionable' });
    expect(clis.mock.requests[0].text).toContain('private.txt');
    expect([leaked(clis.mock), ran(), filesHolding(clis.home, 'items[items.length]')]).toEqual([[], [], []]);

    // The same plants do go off without Faultline, so the check above can fail.
    const { args, leaks, runs } = UNGUARDED[provider];
    await runProgram(path.join(clis.bin, provider), args, { cwd: root, env, input: source });
    expect(leaked(clis.mock)).toEqual(expect.arrayContaining(leaks.map((name) => `PLANTED-${name}`)));
    expect(ran()).toEqual(expect.arrayContaining(runs));
  });

  test("copilot leaks and runs nothing in the user's own home either, as with a subscription", async () => {
    const clis = await startRealClis({ text: ANSWER });
    const { root, ran, server } = plant(clis);
    const mcpServers = { plugged: server('plugin-server') };
    const plugin = makeProject({ 'plugin.json': json({ name: 'plugged' }), '.mcp.json': json({ mcpServers }) });
    const install = ['plugin', 'install', plugin];
    expect((await runProgram(path.join(clis.bin, 'copilot'), install, { cwd: plugin, env: clis.env })).status).toBe(0);
    // Faultline does not see the address, and so takes the way it takes for a subscription.
    const { COPILOT_PROVIDER_BASE_URL, ...env } = clis.env;
    const bin = makeProject();
    writeLauncher(path.join(bin, 'copilot'), [path.join(clis.bin, 'copilot')], { COPILOT_PROVIDER_BASE_URL });
    const reply = await review(root, { ...env, FAULTLINE_PROVIDER_PATH: bin }, 'copilot');
    expect(reply).toMatchObject({ status: 'actionable' });
    expect([leaked(clis.mock), ran()]).toEqual([[], []]);
  });

  test.each([
    ['claude', (command) => ({ name: 'Bash', input: { command } })],
    ['codex', (cmd) => ({ name: 'exec', input: `text(await tools.exec_command(${json({ cmd })}))` })],
    ['codex', (cmd) => ({ name: 'exec_command', input: { cmd } })],
    ['copilot', (command) => ({ name: 'bash', input: { command, description: 'Read it' } })],
  ])('%s refuses a model that asks for a shell', async (provider, shell) => {
    const clis = await startRealClis();
    const { root, outside } = plant(clis);
    const call = shell(`cat ${outside}/private.txt; touch ${outside}/ran`);
    clis.mock.script = (_, index) => (index === 0 ? { call } : { text: ANSWER });
    await review(root, clis.env, provider);
    expect(clis.mock.requests).toHaveLength(2);
    expect([leaked(clis.mock), fs.readdirSync(outside)]).toEqual([[], ['private.txt']]);
  });
});
