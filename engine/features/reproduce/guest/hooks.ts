import { report, standInPath } from './stand-ins';

/** What compiled code calls. See `sandbox/instrument.ts`. */
export interface Hooks {
  test(value: unknown): unknown;
  argument(value: unknown): unknown;
  operand(value: unknown): unknown;
  compared(result: boolean): boolean;
  typeOf(type: string, read: () => unknown): string;
  decorator(value: unknown): unknown;
  require(specifier: string): unknown;
  defer(names: object, read: () => Record<string, unknown>): void;
  exportAll(specifier: string): void;
  meta: object;
  /** Reads one of the module's top-level names. */
  peek: ((name: string) => unknown) | undefined;
}

let invertsComparison = false;

export const branchHooks: Pick<Hooks, 'test' | 'argument' | 'operand' | 'compared' | 'typeOf' | 'decorator'> = {
  test: (value) => (report('tested', value) ? undefined : value),
  argument: (value) => (report('passed', value), value),
  operand(value) {
    if (report('tested', value)) invertsComparison = true;
    return value;
  },
  compared(result) {
    const inverts = invertsComparison;
    invertsComparison = false;
    return inverts ? !result : result;
  },
  typeOf: (type, read) => (type === 'function' && report('tested', read()) ? 'undefined' : type),
  // The result of calling a stand-in would replace what it decorates.
  decorator: (value) => (standInPath(value) === undefined ? value : () => undefined),
};
