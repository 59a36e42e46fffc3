import { firstFew } from '../../base/plural';
import { SCRIPT, type Failure, type Observation, type Part } from './sandbox/protocol';

// The rules by which a run counts. Each function gives the reason why it does not, or undefined.

const MAX_NAMED = 8;

export function describeFailure({ kind, message, frames }: Failure): string {
  const places = frames.slice(0, 3).map(({ file, line }) => `${file}:${line}`);
  const lead = kind === 'rejection' ? 'Unhandled rejection: ' : '';
  return `${lead}${message}${places.length > 0 ? ` (at ${places.join(', from ')})` : ''}`;
}

/** A crash in the project's code stands, whatever a stand-in failed to do before it. Any other outcome may be its doing. */
const isCrash = (failure: Failure | undefined): boolean =>
  (failure?.kind === 'throw' || failure?.kind === 'rejection') &&
  !(failure.message.startsWith('AssertionError') && failure.frames[0]?.file === SCRIPT);

/** `excused` are stand-ins whose idleness is known not to matter. */
export function whyInconclusive(part: Part, seen: Observation, excused: readonly string[] = []): string | undefined {
  const idle = part === 'control' || isCrash(seen.failure) ? [] : seen.used.filter((name) => !excused.includes(name));
  const deciding = [...new Set([...seen.tested, ...idle])];
  const standIns =
    deciding.length > 0 &&
    `A stand-in decided the outcome of ${part}: ${firstFew(deciding, MAX_NAMED)}. Stub it, or install it.`;
  const obstacle = seen.obstacle !== undefined && `In ${part}: ${seen.obstacle}`;
  return [obstacle, standIns].filter(Boolean).join(' ') || undefined;
}

export function whyNotPassed(part: Part, seen: Observation, excused?: readonly string[]): string | undefined {
  const failed = seen.failure && `${part} fails: ${describeFailure(seen.failure)}.`;
  return [failed, whyInconclusive(part, seen, excused)].filter(Boolean).join(' ') || undefined;
}

export function whyLineMissed(place: string, { lineRan, failure, stubs }: Observation): string | undefined {
  if (lineRan) return undefined;
  const outcome = failure ? `fails, with ${describeFailure(failure)},` : 'passes';
  const stubbed = stubs.map(({ name }) => name);
  const hint = stubbed.length > 0 ? ` These did not run for real: ${firstFew(stubbed, MAX_NAMED)}.` : '';
  return `trigger ${outcome} but never runs ${place}.${hint}`;
}

/** `other` is the run that took the other branch wherever a loading module tested a stand-in. */
export function whyDecidedOnLoad(first: Observation, other: Observation): string | undefined {
  const differs = other.obstacle === undefined && other.lineRan && other.failure?.message !== first.failure?.message;
  const avoidsLine = other.obstacle === undefined && first.lineRan && !other.lineRan && !other.failure;
  if (!differs && !avoidsLine) return undefined;
  return `A stand-in that a module tests as it loads decided the outcome: ${firstFew(first.testedOnLoad, MAX_NAMED)}. Stub it, or install it.`;
}
