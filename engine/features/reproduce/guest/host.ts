// The files of this folder are bundled into one script, which runs inside the engine before anything else.

/** The host's functions. The bundle holds them in a closure, so neither a script nor a module can call them. */
export interface Host {
  resolve(from: string, specifier: string): string;
  locate(file: string): string;
  stub(name: string, why: string): string;
  noteStub(name: string, why: string): void;
  library(name: string): (module: object, exports: object, require: (name: string) => unknown) => void;
  declares(id: string, name: string): boolean;
  mayExport(id: string, name: string): boolean;
  evaluate(id: string, from: string, self: unknown, scope: object, ...moduleArguments: unknown[]): void;
  /** Has the functions in a value checked for alterations, if `id` is the file under review. */
  watch(id: string, value: unknown): void;
  /** True if a test of the stand-in is to take the other branch. */
  standIn(use: 'called' | 'given-callback' | 'passed' | 'used' | 'tested', module: string, path: string): boolean;
  fail(kind: 'throw' | 'assertion', error: unknown): void;
  log(text: string): void;
  schedule(callback: () => void, ms: number, repeats: boolean): number;
  cancel(id: number): void;
  nextTick(callback: () => void): void;
  intl(request: string): string;
  digest(algorithm: string, data: string, key?: string): string;
}

declare const __host: Host;

export const host = __host;

/** A table that a script cannot read or bend by changing a prototype. */
export const table = <T>(): Record<string, T | undefined> => ({ __proto__: null }) as unknown as Record<string, T>;

export type Members = Record<string, unknown>;
export type AnyFunction = (...values: unknown[]) => unknown;
