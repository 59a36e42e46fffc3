import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import path from 'node:path';
import { execa } from 'execa';
import { chromium } from 'playwright-core';

const SERVER_FLAGS = [
  '--bind-addr',
  '127.0.0.1:0',
  '--disable-update-check',
  '--disable-proxy',
  '--ignore-last-opened',
];
const BROWSER_FLAGS = ['--disable-gpu', '--disable-quic', '--disable-background-networking'];

function listening(server) {
  let output = '';
  return new Promise((resolve, reject) => {
    const read = (chunk) => {
      output += chunk;
      const address = /listening on (http:\/\/127\.0\.0\.1:\d+)/.exec(output)?.[1];
      if (address) resolve(address);
    };
    server.stdout.on('data', read);
    server.stderr.on('data', read);
    once(server, 'exit').then(() => reject(new Error(`code-server ended:\n${output}`)), reject);
  });
}

/** VS Code as a server with Chromium in front of it. Gives the page; `onClose` collects what must be ended. */
export async function startCodeServer(programs, { profile, installs, flags, env, open, viewport, scale, onClose }) {
  const password = randomUUID();
  // Its launcher takes `node` from PATH, and its own stands beside it.
  const own = { ...env, PATH: env.PATH + path.delimiter + path.dirname(programs.codeServer), PASSWORD: password };
  await execa(programs.codeServer, [...profile, ...installs], { env: own, extendEnv: false });

  const server = spawn(programs.codeServer, [...profile, ...flags, ...SERVER_FLAGS], { env: own, detached: true });
  // Its process group holds the extension host and the MCP server too.
  const endServer = () =>
    server.exitCode === null && server.signalCode === null && process.kill(-server.pid, 'SIGKILL');
  process.once('exit', endServer);
  onClose(() => {
    process.off('exit', endServer);
    endServer();
  });
  const address = await listening(server);

  const browser = await chromium.launch({ executablePath: programs.chromium, args: BROWSER_FLAGS });
  onClose(() => browser.close());
  const permissions = ['clipboard-read', 'clipboard-write'];
  const page = await browser.newPage({ viewport, deviceScaleFactor: scale, locale: 'en-US', permissions });
  await page.request.post(`${address}/login`, { form: { password }, maxRedirects: 0, timeout: 0 });
  const query = open ? { [open.endsWith('.code-workspace') ? 'workspace' : 'folder']: open } : { ew: 'true' };
  await page.goto(`${address}/?${new URLSearchParams(query)}`, { timeout: 0 });
  return page;
}
