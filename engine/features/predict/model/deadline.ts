import { InputError } from '../../../base/errors';
import { ProviderFailure } from '../failure';

const DEFAULT_SECONDS = 300;
const MAX_SECONDS = 86_400;

/** How long one model call may take. */
export function timeoutSeconds(): number {
  const setting = process.env.FAULTLINE_PROVIDER_TIMEOUT;
  const seconds = setting ? Number(setting) : DEFAULT_SECONDS;
  if (seconds > 0 && seconds <= MAX_SECONDS) return seconds;
  throw new InputError(
    `FAULTLINE_PROVIDER_TIMEOUT is ${JSON.stringify(setting)}. Set it to a number of seconds up to ${MAX_SECONDS}, or unset it.`,
  );
}

/** The signal given to `work` fires with `stop`, or with a `ProviderFailure` when the time is up. */
export async function withDeadline<T>(
  seconds: number,
  stop: AbortSignal | undefined,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  stop?.throwIfAborted();
  const deadline = new AbortController();
  const expire = (): void => deadline.abort(new ProviderFailure('timed_out', `No answer in ${seconds} s.`));
  const timer = setTimeout(expire, seconds * 1000);
  try {
    return await work(stop ? AbortSignal.any([stop, deadline.signal]) : deadline.signal);
  } finally {
    clearTimeout(timer);
  }
}
