import fs from 'node:fs';
import path from 'node:path';
import { expect, test, vi } from 'vitest';
import { AGENTS } from '../../../extension/agents/agents';
import { connect, planConnection } from '../../../extension/agents/connect';
import { installLauncher, serverCommand } from '../../../extension/agents/launcher';
import { makeProject } from '../../support/project';
import { CLI_NAMES, describeWithRealClis, runProgram, startRealClis } from '../../support/real-clis';
import { installExtension } from './installation';

/** How each CLI is asked, and how its model spells a call of `scan_project`. */
const SESSIONS = {
  claude: {
    args: ['-p', '--allowedTools', 'mcp__faultline__scan_project'],
    call: { name: 'mcp__faultline__scan_project', input: {} },
  },
  codex: {
    args: ['exec', '--skip-git-repo-check', '-'],
    call: { name: 'exec', input: 'text(JSON.stringify(await tools.mcp__faultline__scan_project({})))' },
  },
  copilot: {
    args: ['--allow-tool=faultline', '--no-auto-update'],
    call: { name: 'faultline-scan_project', input: {} },
  },
};

describeWithRealClis('an agent that was connected', () => {
  test.each(CLI_NAMES)('%s calls a Faultline tool on its own project, after an update of the extension', async (id) => {
    const { args, call } = SESSIONS[id];
    const ranked = /src\/till\.js[^}]*riskDensity/;
    const { mock, env, home, bin } = await startRealClis(({ text }, index) =>
      ranked.test(text) || index > 2 ? { text: ranked.test(text) ? 'The tool answered.' : 'No answer.' } : { call },
    );
    const agent = AGENTS.find((candidate) => candidate.id === id);
    vi.stubEnv('HOME', home);
    const config = agent.configFile(env);
    vi.unstubAllEnvs();
    const { installation, update } = installExtension();
    const server = serverCommand(installation);
    installLauncher(installation);
    expect(connect(agent, server, config)).toBe('add');
    update('1.0.0');

    const cwd = makeProject({ 'src/till.js': 'export const sum = (rows) => (rows ? rows.length : 0);' });
    const run = await runProgram(path.join(bin, id), args, { cwd, env, input: 'What should I read first?' });
    expect(run).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('The tool answered.'),
    });
    expect(mock.requests[0].text).not.toMatch(ranked);
    // The agent may have rewritten its config, and we must still know our entry in it.
    expect(planConnection(agent, server, fs.readFileSync(config, 'utf8'))).toEqual({ change: 'none' });
  });
});
