import fs from 'node:fs';
import path from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expect } from 'vitest';
import { writeFiles } from '../support/project';
import { test } from './support/fixture';

async function choose(editor, agent: string) {
  await editor.start('faultline.connectAgent');
  await editor.pick(agent);
  await editor.dialog.waitFor();
  return {
    text: await editor.dialog.innerText(),
    press: (name: string) => editor.dialog.getByRole('button', { name }).click(),
  };
}

test('Connect an Agent shows the entry, writes it only after agreement, and the entry serves the tools', async ({
  editor,
}) => {
  const config = path.join(editor.home, '.claude.json');
  const before = '{\n  "theme": "dark"\n}\n';
  fs.writeFileSync(config, before);
  const declined = await choose(editor, 'Claude Code');
  expect(declined.text).toMatch(/~[/\\]\.claude\.json[^]*"faultline"/);
  await declined.press('Cancel');
  await editor.dialog.waitFor({ state: 'detached' });

  const agreed = await choose(editor, 'Claude Code');
  expect(fs.readFileSync(config, 'utf8')).toBe(before);
  await agreed.press('Add Entry');
  await expect.poll(editor.notifications).toContain('Claude Code is connected.');
  const { theme, mcpServers } = JSON.parse(fs.readFileSync(config, 'utf8'));
  expect(theme).toBe('dark');
  expect(JSON.stringify(mcpServers)).not.toMatch(/faultline\.faultline-\d/);

  const { command, args, env } = mcpServers.faultline;
  const client = new Client({ name: 'test', version: '0' });
  await client.connect(
    new StdioClientTransport({
      command,
      args,
      cwd: editor.root,
      env: { ...env, HOME: editor.home, PATH: editor.providers },
    }),
  );
  const reply: any = await client.callTool({ name: 'scan_project', arguments: {} });
  await client.close();
  expect(reply.structuredContent.files[0].file).toBe('src/pricing.js');

  const again = await choose(editor, 'Claude Code');
  expect(again.text).toContain('Claude Code is already connected.');
  await again.press('Cancel');
});

test('Connect an Agent refuses a broken config with the cause, and opens it', async ({ editor }) => {
  const broken = 'model = "m"\n[mcp_servers\n';
  writeFiles(editor.home, { '.codex/config.toml': broken });
  const { text, press } = await choose(editor, 'Codex');
  expect(text).toMatch(/Codex was not connected[^]*is not valid TOML \(.* on line 2\)/);
  await press('Open Config');
  await expect.poll(editor.cursor).toMatch(/config\.toml:1$/);
  expect(fs.readFileSync(path.join(editor.home, '.codex/config.toml'), 'utf8')).toBe(broken);
});

test('Connect an Agent does not call a disabled entry connected', async ({ editor }) => {
  await (await choose(editor, 'Codex')).press('Add Entry');
  await expect.poll(editor.notifications).toContain('Codex is connected.');
  const config = path.join(editor.home, '.codex/config.toml');
  fs.appendFileSync(config, 'enabled = false\n');
  const { text, press } = await choose(editor, 'Codex');
  expect(text).toContain('Faultline is disabled in Codex.');
  await press('Enable Entry');
  await expect.poll(() => fs.readFileSync(config, 'utf8')).toContain('enabled = true');
});

test('faultline.json is checked against its schema', async ({ editor }) => {
  writeFiles(editor.root, { 'faultline.json': '// Ours\n{ "exclude": ["old"], "colour": 1 }\n' });
  await editor.open('faultline.json');
  const messages = () =>
    editor.run((vscode) =>
      vscode.languages.getDiagnostics(vscode.window.activeTextEditor.document.uri).map(({ message }) => message),
    );
  await expect.poll(messages).toEqual(['Property colour is not allowed.']);
});
