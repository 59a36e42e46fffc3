import type { Problem, WayOut } from '../../base/errors';

export type Cause =
  | 'not_started'
  | 'signed_out'
  | 'rate_limited'
  | 'unknown_model'
  | 'too_long'
  | 'timed_out'
  | 'empty'
  | 'malformed'
  | 'ambiguous'
  | 'other';

/** A call that gave no usable answer. The message is the provider's own account, if it gave one. */
export class ProviderFailure extends Error {
  override readonly name = 'ProviderFailure';

  constructor(
    readonly kind: Cause,
    detail = '',
  ) {
    super(detail);
  }

  /** Every other call to this provider would fail the same way. */
  get endsBatch(): boolean {
    return this.kind === 'signed_out' || this.kind === 'unknown_model' || this.kind === 'not_started';
  }
}

const SIGNS: [Cause, RegExp][] = [
  ['too_long', /too.long|ran out of room|context.(?:length|window)|token limit|too many tokens|\b413\b/i],
  ['rate_limited', /\b429\b|rate.?limit|usage.limit|quota|hit your .{0,20}limit|credit balance/i],
  [
    'signed_out',
    /\b401\b|not (?:logged|signed) in|\/login|authenticat|unauthori[sz]ed|invalid.{0,8}key|(?:log|sign) in again/i,
  ],
  ['unknown_model', /selected model|\bmodel\b.{0,120}(?:not (?:found|supported|available)|not exist)|\b404\b.*model/i],
  ['empty', /no response was returned/i],
];

/** Reads the cause from a provider's error. Never give it text that may echo the prompt. */
export function failureFrom(detail: string): ProviderFailure {
  return new ProviderFailure(SIGNS.find(([, sign]) => sign.test(detail))?.[0] ?? 'other', detail);
}

const MAX_DETAIL_LENGTH = 300;
const MIN_SECRET_LENGTH = 8;

/** Services quote a rejected key in their errors. */
function withoutSecrets(text: string): string {
  const secrets = Object.entries(process.env).flatMap(([name, value = '']) =>
    /KEY|TOKEN|SECRET|PASSWORD/i.test(name) && value.length >= MIN_SECRET_LENGTH ? [value] : [],
  );
  return secrets
    .reduce((rest, secret) => rest.replaceAll(secret, '[hidden]'), text)
    .replace(/\b(?:sk-|gh[a-z]_|github_pat_|eyJ|Bearer )[\w*.-]{8,}/g, '[hidden]')
    .replace(/(?<=:\/\/)[^\s/@]+(?=@)|(?<=[?&][\w-]{1,30}=)[^\s&]+/g, '[hidden]');
}

export function problemOf(
  { kind, message }: ProviderFailure,
  { name, signIn }: { name: string; signIn: string },
): Problem {
  const advice: Record<Cause, [string, ...WayOut[]]> = {
    not_started: [`${name} could not be started.`, 'reinstall it', 'choose another provider'],
    signed_out: [`${name} is signed out, or its key was refused. ${signIn}`],
    rate_limited: [
      `${name} is rate-limited or out of quota.`,
      'wait and ask again',
      { lower: 'concurrency' },
      'choose another provider',
    ],
    unknown_model: [`${name} does not know that model.`, 'name one that your account has', 'none for the default'],
    too_long: [
      `The prompt is too long for the model behind ${name}.`,
      'choose a model with a larger context',
      'split the file',
    ],
    timed_out: [`${name} timed out and was stopped.`, 'ask again', { raise: 'FAULTLINE_PROVIDER_TIMEOUT (seconds)' }],
    empty: [`${name} gave an empty reply.`, 'ask again', 'choose another model'],
    malformed: [
      `${name} gave a malformed reply, not the verdict that was asked for.`,
      'ask again',
      'choose another model',
    ],
    ambiguous: [`${name} gave an ambiguous reply.`, 'ask again', 'choose another model'],
    other: [`${name} failed.`, 'check that it works on its own and is up to date, then ask again'],
  };
  const [cause, ...waysOut] = advice[kind];
  const detail = withoutSecrets(message.slice(0, 20_000)).replace(/\s+/g, ' ').trim().slice(0, MAX_DETAIL_LENGTH);
  return { kind: 'provider', cause, waysOut, detail };
}
