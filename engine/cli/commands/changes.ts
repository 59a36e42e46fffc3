import type { Command } from '../command';

export const changesCommands: Command[] = [];
