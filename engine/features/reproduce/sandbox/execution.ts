import { JSException, type JSValueHandle, type QuickJS } from 'quickjs-wasi';
import { messageOf } from '../../../base/errors';
import type { Host } from '../guest/host';
import { Alterations } from './alterations';
import type { Compiler } from './compile';
import { createEngine, MAX_STEPS } from './engine';
import { EventLoop, PROMISE } from './event-loop';
import { Ledger } from './ledger';
import { bundledText, Loader } from './loader';
import type { ModuleFiles } from './module-files';
import { obstacleIn, placeOf, type Thrown } from './obstacles';
import { SCRIPT, type Failure, type Observation, type Run, type StandInUse } from './protocol';
import { digest, intl } from './services';

/** Each check for alterations reads every function of the file, and a line can run a million times. */
const CHECKED_HITS = 20;

export interface Project {
  files: ModuleFiles;
  compiler: Compiler;
  onModule(): void;
}

type Handle = JSValueHandle;
type HostFunction = (
  ...values: [Handle, Handle, Handle, Handle, ...Handle[]]
) => Handle | string | number | boolean | void;

/** One part of a script in one engine. The guest's runtime alone is given the functions of `Host`. */
class Execution {
  private readonly loader: Loader;
  private readonly alterations: Alterations;
  private readonly runtime: Handle;
  private readonly hit: Handle;
  /** Errors that the loader raised, by identity. Wherever one ends up, it is no failure of the project. */
  private readonly loadErrors = new Map<number, Handle>();
  private hits = 0;

  constructor(
    private readonly vm: QuickJS,
    private readonly project: Project,
    private readonly run: Run,
    private readonly ledger: Ledger,
    private readonly loop: EventLoop,
  ) {
    this.loader = new Loader(vm, project.files, project.compiler, run, ledger);
    const fileName = vm.evalCode("Object.getOwnPropertyDescriptor(Function.prototype, 'fileName').get");
    const fileOf = (value: Handle): string | undefined =>
      value.isFunction ? vm.callFunction(fileName, value).consume(String) : undefined;
    this.alterations = new Alterations(fileOf, run.file);
    this.hit = this.expose('hit', (onlyDeclares) => {
      if (this.hits++ < CHECKED_HITS) this.checkAlterations();
      ledger.hit(onlyDeclares.toBoolean());
    });
    const host = vm.newObject();
    for (const [name, call] of Object.entries(this.host())) host.setProp(name, this.expose(name, call));
    const boot = `(function (__host) { const module = {}; ${bundledText('runtime')}\n return module.exports; })`;
    this.runtime = vm.callFunction(vm.evalCode(boot, 'node:runtime'), vm.undefined, host);
  }

  start(): void {
    const { vm, ledger, loop, run } = this;
    const part = this.guest('runScript', vm.newString(run.part));
    if (ledger.closed) return;
    if (!part.isFunction) return ledger.block(`The script does not call ${run.part}() with a function.`);
    ledger.inPart = true;
    ledger.lastPassed = undefined;
    const promise = this.guest('start', part);
    loop.settle(vm, promise);
    this.checkAlterations();
    if (promise.promiseState === PROMISE.pending)
      ledger.fail({ kind: 'hang', message: 'The promise never settles.', frames: [] });
    loop.finish(vm);
  }

  fail(kind: Failure['kind'], error: Handle): void {
    const { ledger } = this;
    this.checkAlterations();
    if (ledger.closed) return;
    const thrown = this.describe(error);
    const { message, frames } = thrown;
    const obstacle = obstacleIn(thrown, this.run, this.ledger.lastPassed);
    if (obstacle !== undefined) ledger.block(obstacle);
    else if (this.loadErrors.has(error.identity)) ledger.block(`A module did not load: ${message}${placeOf(thrown)}.`);
    else if (ledger.inPart) ledger.fail({ kind, message, frames });
    else ledger.block(`The script failed before ${this.run.part} began: ${message}${placeOf(thrown)}.`);
  }

  private guest(name: string, ...values: Handle[]): Handle {
    return this.vm.callFunction(this.runtime.getProp(name), this.vm.undefined, ...values);
  }

  private describe(error: Handle): Thrown {
    const described = this.guest('describe', error);
    const stack = described.getProp('stack').toString().slice(0, 20_000);
    const top = stack.split('\n').find((line) => /:\d+:\d+/.test(line)) ?? '';
    return { message: described.getProp('message').toString(), frames: this.loader.frames(stack), top };
  }

  private checkAlterations(): void {
    const name = this.ledger.closed ? undefined : this.alterations.find();
    if (name !== undefined)
      this.ledger.block(`The script replaces ${name} in ${this.run.file}, the file under review.`);
  }

  /** A module with a top-level `await` is waited for here, so that importing it stays synchronous. */
  private evaluate(id: string, from: string, self: Handle, scope: Handle, values: Handle[]): void {
    const { vm, ledger, loader, run } = this;
    const [depth, hitsBefore, isReviewed] = [id === SCRIPT ? 0 : 1, this.hits, id === `project:${run.file}`];
    this.project.onModule();
    ledger.loading += depth;
    try {
      const { wrapper, name } = loader.wrap(id, this.hit);
      const body = vm.callFunction(vm.callFunction(wrapper, vm.undefined, scope), vm.undefined, ...values);
      const result = vm.callFunction(body, self);
      if (loader.awaits(name)) {
        const outcome = this.guest('outcome', result);
        this.loop.settle(vm, result);
        if (result.promiseState === PROMISE.pending) throw new Error('Its top-level await never settles');
        vm.callFunction(outcome, vm.undefined);
      }
    } catch (error) {
      const handle = error instanceof JSException ? error.handle : this.raise(error);
      // A crash on the watched line while its module loads is a failure like any other.
      const reachedLine = this.hits > hitsBefore || (isReviewed && run.line === undefined);
      if (!ledger.closed && !(ledger.inPart && reachedLine && error instanceof JSException)) {
        this.loadErrors.set(handle.identity, handle.dup());
        // A package may catch the error of an optional one. The project's code would hide it.
        if (!from.startsWith('package:')) this.blockOnLoad(id.replace(/^\w+:/, ''), handle);
      }
      throw new JSException(handle.dup());
    } finally {
      ledger.loading -= depth;
    }
  }

  private blockOnLoad(name: string, error: Handle): void {
    const thrown = this.describe(error);
    const cause = `${thrown.message}${placeOf(thrown)}.`;
    const lead = name === SCRIPT ? `The script failed before ${this.run.part} began` : `${name} did not load`;
    this.ledger.block(`${lead}: ${obstacleIn(thrown, this.run, this.ledger.lastPassed) ?? cause}`);
  }

  /** An error of the host's as the guest sees it: the message, without the host's stack. */
  private raise(error: unknown): Handle {
    const handle = this.guest('error', this.vm.newString(messageOf(error)));
    this.loadErrors.set(handle.identity, handle.dup());
    return handle;
  }

  private expose(name: string, call: HostFunction): Handle {
    const { vm } = this;
    return vm.newFunction(name, (a = vm.undefined, b = vm.undefined, c = vm.undefined, d = vm.undefined, ...rest) => {
      try {
        const result = call(a, b, c, d, ...rest);
        return typeof result === 'object' ? result : vm.hostToHandle(result);
      } catch (error) {
        throw error instanceof JSException ? error : new JSException(this.raise(error));
      }
    });
  }

  private host(): Record<keyof Host, HostFunction> {
    const { ledger, loader, loop, run } = this;
    return {
      resolve: (from, specifier) => loader.resolve(String(from), String(specifier)),
      locate: (file) => loader.locate(String(file)),
      stub: (name, why) => loader.stub(String(name), String(why)),
      noteStub: (name, why) => ledger.stub(String(name), String(why)),
      library: (name) => loader.library(String(name)),
      declares: (id, name) => loader.declares(String(id), String(name)),
      mayExport: (id, name) => loader.mayExport(String(id), String(name)),
      evaluate: (id, from, self, scope, ...values) => this.evaluate(String(id), String(from), self, scope, values),
      watch: (id, value) => (String(id) === `project:${run.file}` ? this.alterations.watch(value.dup()) : undefined),
      standIn: (use, module, path) => {
        const why = loader.whyAbsent(String(module)) ?? 'The sandbox lacks it.';
        ledger.standIn(String(use) as StandInUse, String(module), String(path), why);
        return run.otherBranch === true && ledger.loading > 0;
      },
      fail: (kind, error) => this.fail(String(kind) === 'assertion' ? 'assertion' : 'throw', error),
      log: (text) => ledger.log(String(text)),
      schedule: (callback, ms, repeats) => loop.clock.schedule(callback.dup(), ms.toNumber(), repeats.toBoolean()),
      cancel: (id) => loop.clock.cancel(id.toNumber()),
      nextTick: (callback) => void loop.ticks.push(callback.dup()),
      intl: (request) => intl(String(request)),
      digest: (algorithm, data, key) => digest(String(algorithm), String(data), key.isString ? String(key) : undefined),
    };
  }
}

/** Runs one part of a script in a fresh engine, and says what happened. */
export async function execute(project: Project, run: Run): Promise<Observation> {
  const ledger = new Ledger();
  let execution: Execution | undefined;
  const loop = new EventLoop(ledger, (reason) => execution?.fail('rejection', reason));
  const vm = await createEngine({
    now: () => loop.clock.now,
    onStepLimit: () => ledger.block(`It passed the limit of ${MAX_STEPS / 1e6} million steps.`),
    onRejection: (promise, reason, isHandled) => loop.trackRejection(promise, reason, isHandled),
  });
  try {
    try {
      (execution = new Execution(vm, project, run, ledger, loop)).start();
    } catch (error) {
      if (!execution || !(error instanceof JSException)) throw error;
      execution.fail('throw', error.handle);
    }
  } catch (error) {
    ledger.block(`The engine stopped: ${messageOf(error)}.`);
  }
  // The engine is dropped whole. Freeing its values one by one would take time, and can trap after a limit.
  return ledger.observation;
}
