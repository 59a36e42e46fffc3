import type { Command } from '../../toolkit/command';

type Load = () => Promise<{ commands: readonly Command[] }>;

const impact: Load = async () => (await import('../../features/impact')).impactFeature;

/** Loading every feature takes about as long as these commands do when the cache answers them. */
const QUICK = new Map<string | undefined, Load>([
  ['scan', async () => (await import('../../features/ranking')).rankingFeature],
  ['analyze', async () => (await import('../../features/findings')).findingsFeature],
  ['check', async () => (await import('../../features/check')).checkFeature],
  ['imports', impact],
  ['calls', impact],
  ['symbols', impact],
]);

/** Enough of the commands to run the one that is named. */
export async function commandsFor(name: string | undefined): Promise<readonly Command[]> {
  return (await QUICK.get(name)?.())?.commands ?? (await import('../features')).COMMANDS;
}
