import type { Problem, WayOut } from '../../base/errors';

export type Cause =
  | 'not_started'
  | 'signed_out'
  | 'not_allowed'
  | 'proxy'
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
    return ['not_started', 'signed_out', 'not_allowed', 'proxy', 'unknown_model'].includes(this.kind);
  }
}

/** An HTTP status, and not part of a count such as 200,429. */
const status = (code: number): string => String.raw`(?<![\w,.-])${code}(?![\w-]|[,.]\d)`;
const anyOf = (...signs: string[]): RegExp => new RegExp(signs.join('|'), 'i');

/** The first that matches counts. A rate limit is often worded in tokens too, and a proxy's refusal as a sign-in. */
const SIGNS: [Cause, RegExp][] = [
  ['not_allowed', /Faultline is not allowed to use/],
  ['proxy', anyOf(status(407), 'proxy auth')],
  ['too_long', /(?<!(?:took|taking|takes) )too.long|ran out of room|context.(?:length|window)/i],
  [
    'rate_limited',
    anyOf(
      status(429),
      'rate.?limit|usage.limit|quota|hit your .{0,20}limit|credit balance|throttl',
      'tokens per (?:min|hour|day)|(?:daily|monthly) token|wait before trying',
    ),
  ],
  ['too_long', anyOf(status(413), 'token limit|too many tokens')],
  [
    'signed_out',
    anyOf(
      status(401),
      'not (?:logged|signed) in|/login|authenticat|unauthori[sz]ed|invalid.{0,8}key|(?:log|sign) in again',
    ),
  ],
  [
    'unknown_model',
    /selected model|is no longer available|\bmodel\b.{0,120}(?:not (?:found|supported|available)|not exist)|\b404\b.*model/i,
  ],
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
    not_allowed: [`${name} may not be used without your permission.`, 'allow it', 'choose another provider'],
    proxy: [`A proxy refused the request of ${name}.`, 'check the name and password in HTTPS_PROXY'],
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
