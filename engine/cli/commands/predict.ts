import type { Command } from '../command';

export const predictCommands: Command[] = [];
