import { claude } from './claude';
import { codex } from './codex';
import { copilot } from './copilot';
import { editor } from './editor';
import type { Provider } from './provider';

/** In order of preference. After a change, `npm run docs` brings labels.json and package.json up to date. */
export const CLIS = [claude, codex, copilot] as const;

const local: Provider<'local'> = {
  id: 'local',
  label: 'the local detectors',
  description: 'The local detectors only. Nothing leaves this machine.',
};

export const PROVIDERS = [...CLIS, local, editor] as const;

export const CLI_IDS = CLIS.map(({ id }) => id);
export const PROVIDER_IDS = PROVIDERS.map(({ id }) => id);

export type CliId = (typeof CLI_IDS)[number];
export type ProviderId = (typeof PROVIDER_IDS)[number];
