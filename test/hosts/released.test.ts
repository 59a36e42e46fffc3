import fs from 'node:fs';
import { expect, test } from 'vitest';
import { createProgram } from '../../engine/hosts/cli/program';
import { COMMANDS, TOOLS } from '../../engine/hosts/features';
import { describeTool } from '../../engine/hosts/mcp/describe-tool';
import { publicNames } from '../support/public-names';

// What `publicNames` gave for the release d8080df. A later release adds its names; none is ever taken out.
const released = fs.readFileSync('test/hosts/released.txt', 'utf8').trim().split(/\r?\n/);
const today = publicNames({
  root: '.',
  tools: TOOLS.map(describeTool),
  commandTools: COMMANDS.map(({ tool }) => describeTool(tool)),
  program: createProgram(COMMANDS, {} as never, { stdout: '', stderr: '', exitCode: 0 }),
});

const isDemand = (line) => line.startsWith('required ');

test('every released name is still there', () => {
  expect(released.filter((line) => !isDemand(line) && !today.includes(line))).toEqual([]);
});

test('no released tool or command requires more than it did', () => {
  const wasReleased = (name) => released.includes(`tool ${name}`) || released.includes(`command ${name}`);
  const demands = today.filter((line) => isDemand(line) && wasReleased(line.split(' ')[1]));
  expect(demands.filter((line) => !released.includes(line))).toEqual([]);
});
