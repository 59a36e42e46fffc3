import type { Command } from '../command';

export const graphCommands: Command[] = [];
