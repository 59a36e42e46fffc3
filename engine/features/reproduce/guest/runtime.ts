import { dom, render } from './dom';
import { ABSENT_GLOBALS, installGlobals, setGlobal, show } from './globals';
import { host, table, type AnyFunction, type Members } from './host';
import { evaluate, moduleOf, requireFrom, setStub } from './modules';
import { report, withStandIns } from './stand-ins';

// The bundle's entry. The host calls these exports; a script sees only what `runScript` puts in its scope.

const SCRIPT = '<script>';
const { setTimeout: startTimer } = (installGlobals(), globalThis);
const GuestError = Error;

function load(file: string, name?: string): unknown {
  const id = host.locate(`${file}`);
  const { exports, hooks } = moduleOf(id, SCRIPT);
  if (name === undefined) return exports;
  const key = `${name}`;
  const exported = (exports as Members | undefined)?.[key];
  if (exported !== undefined) return exported;
  if (!host.declares(id, key)) throw new ReferenceError(`${file} has no top-level declaration of ${key}`);
  const value = hooks?.peek?.(key);
  host.watch(id, value);
  return value;
}

function stub(name: string, value: unknown, why = 'The script gives no reason.'): void {
  if (ABSENT_GLOBALS.includes(name)) {
    host.noteStub(name, `${why}`);
    return setGlobal(name, value);
  }
  const id = host.stub(`${name}`, `${why}`);
  setStub(id, withStandIns(id.slice('stub:'.length), value));
}

function expect(ok: unknown, message: unknown = 'An expectation is not met.'): void {
  report('tested', ok);
  if (ok) return;
  const error = Object.assign(new GuestError(show(message)), { name: 'AssertionError' });
  host.fail('assertion', error);
  throw error;
}

/** Runs the script's top level, and gives the function of one part. */
export function runScript(part: string): unknown {
  const parts = table<unknown>();
  const api = {
    load,
    stub,
    expect,
    dom,
    render: (component: unknown, props?: object) => render(requireFrom(SCRIPT), component, props),
    sleep: (ms: number) => new Promise((resolve) => startTimer(resolve, ms)),
    control: (body: unknown) => void (parts.control = body),
    trigger: (body: unknown) => void (parts.trigger = body),
  };
  evaluate(SCRIPT, SCRIPT, Object.assign(table(), api));
  return parts[part];
}

export async function start(part: AnyFunction): Promise<void> {
  try {
    await part();
  } catch (error) {
    host.fail('throw', error);
  }
}

/** Gives a function that throws what the promise was rejected with, if it was. */
export function outcome(promise: Promise<unknown>): () => void {
  let rejection: { reason: unknown } | undefined;
  promise.catch((reason: unknown) => (rejection = { reason }));
  return () => {
    if (rejection) throw rejection.reason;
  };
}

export const error = (message: string): Error => new GuestError(message);

export function describe(thrown: unknown): { message: string; stack: string } {
  report('tested', thrown);
  const stack = thrown instanceof GuestError ? thrown.stack : undefined;
  return { message: show(thrown), stack: typeof stack === 'string' ? stack : '' };
}
