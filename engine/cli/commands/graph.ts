import type { Command } from '../command';
import { callsCommand, symbolsCommand } from './graph-calls';
import { importsCommand } from './graph-imports';

export const graphCommands: Command[] = [importsCommand, callsCommand, symbolsCommand];
