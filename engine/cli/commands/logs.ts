import type { Command } from '../command';

export const logsCommands: Command[] = [];
