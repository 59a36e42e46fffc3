import type { Command } from '../command';
import { checkCommand } from './check';

export const changesCommands: Command[] = [checkCommand];
