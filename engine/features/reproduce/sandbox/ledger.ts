import { blocked, type Failure, type Observation, type StandInUse } from './protocol';

const MAX_ROWS = 40;
const MAX_TEXT = 300;

function add(rows: string[], row: string): void {
  if (rows.length < MAX_ROWS && !rows.includes(row)) rows.push(row);
}

/** The record of a run. It lives outside the engine, and takes no more entries once the outcome is known. */
export class Ledger {
  readonly observation: Observation = blocked();
  /** `control` or `trigger` has been called. */
  inPart = false;
  /** How many modules are being evaluated, one inside the other. */
  loading = 0;
  /** The stand-in that was last passed to a function. */
  lastPassed?: string;
  /** Modules whose stand-ins hold a callback that they will never call. */
  private readonly holdingCallbacks = new Set<string>();

  get closed(): boolean {
    return this.observation.failure !== undefined || this.observation.obstacle !== undefined;
  }

  fail(failure: Failure): void {
    if (!this.closed) this.observation.failure = { ...failure, message: failure.message.slice(0, MAX_TEXT) };
  }

  block(obstacle: string): void {
    if (!this.closed) this.observation.obstacle = obstacle.slice(0, MAX_TEXT * 2);
  }

  /** A top-level line counts whenever its module loads. A function's counts only once the part has begun. */
  hit(onlyDeclares: boolean): void {
    if (!this.closed && (this.inPart || (this.loading > 0 && !onlyDeclares))) this.observation.lineRan = true;
  }

  stub(name: string, why: string): void {
    const { stubs } = this.observation;
    if (stubs.length < MAX_ROWS && !stubs.some((stub) => stub.name === name))
      stubs.push({ name: name.slice(0, MAX_TEXT), why: why.slice(0, MAX_TEXT) });
  }

  standIn(use: StandInUse, module: string, path: string, why: string): void {
    if (this.closed) return;
    const { tested, testedOnLoad, used } = this.observation;
    const name = `${path.slice(0, 80)} (of ${module.slice(0, 120)})`;
    if (use === 'passed') return void (this.lastPassed = name);
    if (use === 'given-callback') this.holdingCallbacks.add(module);
    if (this.loading > 0) return use === 'tested' ? add(testedOnLoad, name) : undefined;
    this.stub(module, `${why} A stand-in that does nothing took its place.`);
    if (use === 'tested') add(tested, name);
    else if (use === 'used' || this.holdingCallbacks.has(module)) add(used, name);
  }

  log(text: string): void {
    if (!this.closed) add(this.observation.logs, text.slice(0, MAX_TEXT));
  }
}
