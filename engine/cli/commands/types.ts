import type { Command } from '../command';

export const typesCommands: Command[] = [];
