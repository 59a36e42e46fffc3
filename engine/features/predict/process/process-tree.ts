import { execFile, spawn } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { promisify } from 'node:util';
import { thisHost, variable, type Host } from '../../../base/programs';

const GRACE_MS = 1000;
const POLL_MS = 20;

const run = promisify(execFile);

interface ProcessRow {
  pid: number;
  parent: number;
  group: number;
}

function procRow(pid: string): ProcessRow[] {
  try {
    const stat = fs.readFileSync(`/proc/${pid}/stat`, 'utf8');
    const [, parent, group] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    return [{ pid: Number(pid), parent: Number(parent), group: Number(group) }];
  } catch {
    return [];
  }
}

async function processTable(): Promise<ProcessRow[]> {
  if (process.platform === 'linux')
    return fs.readdirSync('/proc').flatMap((name) => (/^\d+$/.test(name) ? procRow(name) : []));
  const { stdout } = await run('/bin/ps', ['-A', '-o', 'pid=', '-o', 'ppid=', '-o', 'pgid=']);
  return stdout.split('\n').map((row) => {
    const [pid = 0, parent = 0, group = 0] = row.trim().split(/\s+/).map(Number);
    return { pid, parent, group };
  });
}

/** The leader's process group, and those that its descendants have started. */
async function groupsUnder(leader: number): Promise<number[]> {
  const table = await processTable().catch(() => []);
  const members = new Set(table.filter(({ group }) => group === leader).map(({ pid }) => pid));
  for (const member of members) for (const { pid, parent } of table) if (parent === member) members.add(pid);
  const groups = table.filter(({ group }) => group > 1 && members.has(group)).map(({ group }) => group);
  return [...new Set([leader, ...groups])];
}

/** False when the group has no process left. */
function signalGroup(group: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(-group, signal);
  } catch {
    return false;
  }
}

/** Ends a child that was started as a group's leader, and all it started. Launchers do not pass signals on. */
export async function endTree(pid: number, host: Host = thisHost()): Promise<void> {
  if (host.windows) {
    const taskkill = path.join(variable(host, 'SYSTEMROOT') ?? 'C:\\Windows', 'System32', 'taskkill.exe');
    await run(taskkill, ['/pid', String(pid), '/t', '/f'], { windowsHide: true }).catch(() => undefined);
    return;
  }
  if (!signalGroup(pid, 0)) return;
  let groups = (await groupsUnder(pid)).filter((group) => signalGroup(group, 'SIGTERM'));
  for (let waited = 0; groups.length > 0 && waited < GRACE_MS; waited += POLL_MS) {
    await setTimeout(POLL_MS);
    groups = groups.filter((group) => signalGroup(group, 0));
  }
  for (const group of groups) signalGroup(group, 'SIGKILL');
}

const GUARD_SCRIPT = 'read done || { kill -TERM -"$1"; sleep 1; kill -KILL -"$1"; rm -rf "$2"; }';

/**
 * Ends the group and removes its folder if we are killed before we can. A shell waits on a pipe that closes when this
 * process or thread ends. Windows needs none: it ends a Node process's children with it. Returns the way to call it off.
 */
export function guardAgainstOrphans(leader: number, folder: string, searchPath: string): () => void {
  if (process.platform === 'win32') return () => undefined;
  const guard = spawn('/bin/sh', ['-c', GUARD_SCRIPT, 'faultline-guard', String(leader), folder], {
    cwd: '/',
    env: { PATH: `/usr/bin:/bin:${searchPath}` },
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  guard.on('error', () => undefined).stdin.on('error', () => undefined);
  return () => void guard.stdin.end('\n');
}
