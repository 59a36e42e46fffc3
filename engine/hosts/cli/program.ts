import { Command as Program, Option } from 'commander';
import { VERSION } from '../../base/build';
import { consistently } from '../../store/consistency';
import { Workspace } from '../../store/workspace';
import { EXIT, type Command, type Output } from '../../toolkit/command';
import { progressLine } from '../../toolkit/terminal';
import { callTool, inputSchema } from '../../toolkit/tool';
import { COMMANDS } from '../features';

const kebab = (name: string): string => name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);

const examplesHelp = (examples: string[]): string =>
  `\nExamples:\n${examples.map((example) => `  faultline ${example}`).join('\n')}`;

/** Text that is no number is passed on as it is, so that the tool's own message can quote it. */
const asNumber = (text: string): number | string =>
  text.trim() === '' || Number.isNaN(Number(text)) ? text : Number(text);

function flagsOf({ tool, argument, hidden = [] }: Command): Option[] {
  return Object.entries(inputSchema(tool).properties).flatMap(
    ([name, { type, description = '', default: initial, enum: choices }]) => {
      if (name === argument?.parameter || hidden.includes(name)) return [];
      const flag = kebab(name);
      if (type === 'boolean') {
        const on = new Option(`--${flag}`, description);
        return initial === true ? [on.hideHelp(), new Option(`--no-${flag}`, `Turn off: ${description}`)] : [on];
      }
      const numeric = type === 'integer' || type === 'number';
      const value = choices?.join('|') ?? (numeric ? 'N' : flag.toUpperCase());
      const option = new Option(
        `--${flag} <${value}>`,
        initial === undefined ? description : `${description} Default: ${initial}.`,
      );
      return [numeric ? option.argParser(asNumber) : option];
    },
  );
}

async function withWorkspace<T>(roots: string[], use: (workspace: Workspace) => Promise<T>): Promise<T> {
  const workspace = new Workspace({ roots, trusted: process.env.FAULTLINE_UNTRUSTED !== '1' });
  try {
    return await use(workspace);
  } finally {
    await workspace.dispose();
  }
}

async function run(
  command: Command,
  positional: unknown,
  options: Record<string, unknown>,
  signal: AbortSignal,
): Promise<Output> {
  const { tool, argument } = command;
  const given = Object.fromEntries(Object.entries(options).filter(([name]) => name in tool.input.shape));
  if (argument) given[argument.parameter] = positional;
  const input = (await command.prepare?.(given)) ?? given;
  const mode = command.modes?.find(({ flag }) => options[new Option(flag).attributeName()]);
  const progress = progressLine();
  const task = { signal, onProgress: progress.update };
  return withWorkspace([process.cwd()], async (workspace) => {
    if (mode) return consistently(() => mode.run(input, workspace, task));
    const reply = await callTool(tool, input, workspace, options.json ? task : { ...task, wording: command.wording });
    return { text: options.json ? JSON.stringify(reply) : command.render(reply), exitCode: command.exitCode?.(reply) };
  }).finally(progress.clear);
}

export function createProgram(signal: AbortSignal): Program {
  const program = new Program('faultline')
    .description('Shows where JavaScript and TypeScript code is likely to fail.')
    .version(VERSION)
    .exitOverride()
    .addHelpText(
      'after',
      `${examplesHelp(['scan', 'check --base main', 'predict src/orders.ts', 'calls OrderService.refund'])}\n\nExit status: 0 done, 1 check found something, 2 could not do what was asked.`,
    );

  for (const command of COMMANDS) {
    const parser = program
      .command(command.name)
      .description(command.summary)
      .addHelpText('after', examplesHelp(command.examples));
    if (command.argument) parser.argument(command.argument.syntax);
    for (const flag of flagsOf(command)) parser.addOption(flag);
    parser.option('--json', "Print the tool's reply as JSON.");
    const formats = ['json'];
    for (const { flag, description } of command.modes ?? []) {
      const option = new Option(flag, description).conflicts([...formats]);
      parser.addOption(option);
      formats.push(option.attributeName());
    }
    parser.action(async () => {
      const { text, exitCode = EXIT.done } = await run(command, parser.processedArgs[0], parser.opts(), signal);
      process.stdout.write(text.endsWith('\n') ? text : `${text}\n`);
      process.exitCode = exitCode;
    });
  }

  program
    .command('mcp')
    .description('Serve the tools to an agent over MCP, on standard input and output')
    .option(
      '--root <DIR>',
      'A project folder; may be repeated. Default: the working directory.',
      (root, roots: string[] = []) => [...roots, root],
    )
    .addHelpText('after', examplesHelp(['mcp', 'mcp --root api --root web']))
    .action(async ({ root = ['.'] }: { root?: string[] }) => {
      const { serve } = await import('../mcp/server');
      await withWorkspace(root, async (workspace) => {
        for (const folder of workspace.roots) workspace.directory(folder);
        await serve(workspace, signal);
      });
    });
  return program;
}
