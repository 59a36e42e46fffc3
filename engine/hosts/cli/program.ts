import { Command as Program, CommanderError, Option } from 'commander';
import { VERSION } from '../../base/build';
import { messageOf } from '../../base/errors';
import type { Task } from '../../base/task';
import { consistently } from '../../store/consistency';
import type { Workspace } from '../../store/workspace';
import { EXIT, type Command, type Output, type SaveStandardInput } from '../../toolkit/command';
import { plain } from '../../toolkit/terminal';
import { callTool, inputSchema } from '../../toolkit/tool';
import { commandsFor } from './commands';

export interface CommandLine {
  args: string[];
  /** The terminal's width, for help texts. */
  columns?: number;
}

/** What the main thread is to do once the command has run. */
export interface Ending {
  stdout: string;
  stderr: string;
  exitCode: number;
  /** Serve MCP on these folders. Empty if the client must be asked for them. */
  serve?: string[];
}

interface Session {
  workspace: Workspace;
  task: Task;
  saveStandardInput: SaveStandardInput;
}

/** Some clients pass a variable such as `${workspaceFolder}` as it stands. */
const isUnexpanded = (root: string): boolean => /\$\{[^}]*\}/.test(root);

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

async function run(
  command: Command,
  positional: unknown,
  options: Record<string, unknown>,
  { workspace, task, saveStandardInput }: Session,
): Promise<Output> {
  const { tool, argument } = command;
  const given = Object.fromEntries(Object.entries(options).filter(([name]) => name in tool.input.shape));
  if (argument) given[argument.parameter] = positional;
  const input = (await command.prepare?.(given, saveStandardInput)) ?? given;
  const mode = command.modes?.find(({ flag }) => options[new Option(flag).attributeName()]);
  if (mode) return consistently(() => mode.run(input, workspace, task));
  const reply = await callTool(tool, input, workspace, options.json ? task : { ...task, wording: command.wording });
  return { text: options.json ? JSON.stringify(reply) : command.render(reply), exitCode: command.exitCode?.(reply) };
}

/** With `args`, only a command that they name gets its flags, which are dear to derive. */
export function createProgram(
  commands: readonly Command[],
  session: Session,
  ending: Ending,
  columns = 80,
  args?: readonly string[],
): Program {
  const program = new Program('faultline')
    .description('Shows where JavaScript and TypeScript code is likely to fail.')
    .version(VERSION)
    .exitOverride()
    .configureOutput({
      writeOut: (text) => void (ending.stdout += text),
      writeErr: (text) => void (ending.stderr += text),
      getOutHelpWidth: () => columns,
      getErrHelpWidth: () => columns,
    })
    .addHelpText(
      'after',
      `${examplesHelp(['scan', 'check --base main', 'predict src/orders.ts', 'calls OrderService.refund'])}\n\nExit status: 0 done, 1 check found something, 2 could not do what was asked.`,
    );

  for (const command of commands) {
    const parser = program
      .command(command.name)
      .description(command.summary)
      .addHelpText('after', examplesHelp(command.examples));
    if (command.argument) parser.argument(command.argument.syntax);
    if (args?.includes(command.name) ?? true) for (const flag of flagsOf(command)) parser.addOption(flag);
    parser.option('--json', "Print the tool's reply as JSON.");
    const formats = ['json'];
    for (const { flag, description } of command.modes ?? []) {
      const option = new Option(flag, description).conflicts([...formats]);
      parser.addOption(option);
      formats.push(option.attributeName());
    }
    parser.action(async () => {
      const { text, note, exitCode = EXIT.done } = await run(command, parser.processedArgs[0], parser.opts(), session);
      ending.stdout = text.endsWith('\n') ? text : `${text}\n`;
      ending.exitCode = exitCode;
      if (note) ending.stderr += `${note}\n`;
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
    .action(({ root = ['.'] }: { root?: string[] }) => {
      ending.serve = root.filter((name) => !isUnexpanded(name)).map((name) => session.workspace.directory(name));
    });
  return program;
}

export async function runCommandLine({ args, columns }: CommandLine, session: Session): Promise<Ending> {
  const ending: Ending = { stdout: '', stderr: '', exitCode: EXIT.done };
  try {
    await createProgram(await commandsFor(args[0]), session, ending, columns, args).parseAsync(args, { from: 'user' });
  } catch (error) {
    if (!(error instanceof CommanderError)) ending.stderr += `faultline: ${plain(messageOf(error))}\n`;
    ending.exitCode = error instanceof CommanderError && error.exitCode === 0 ? EXIT.done : EXIT.failed;
  }
  return ending;
}
