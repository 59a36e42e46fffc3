import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { MAX_STACK_SIZE, QuickJS, type JSValueHandle, type QuickJSOptions } from 'quickjs-wasi';
import { bundledFile } from '../../../base/build';

export const MEMORY_MB = 256;

/** The engine asks whether to go on once in 10,000 calls and jumps. Counting these gives one limit on every machine. */
export const MAX_STEPS = 50_000_000;
const STEPS_PER_POLL = 10_000;

const EXTENSIONS = ['encoding', 'structured-clone', 'crypto'];
const BAD_DESCRIPTOR = 8;

// The project's `lib` has no DOM, where TypeScript keeps this declaration.
declare const WebAssembly: { Module: new (bytes: Uint8Array) => QuickJSOptions['wasm'] };

let binaries: Pick<QuickJSOptions, 'wasm' | 'extensions'> | undefined;

const binary = (name: string): QuickJSOptions['wasm'] =>
  new WebAssembly.Module(fs.readFileSync(bundledFile(`sandbox/${name}`)));

export interface EngineEvents {
  now(): number;
  onStepLimit(): void;
  onRejection(promise: JSValueHandle, reason: JSValueHandle, isHandled: boolean): void;
}

/** A fresh engine. Its only system calls give it our clock and a fixed stream of bytes for randomness. */
export function createEngine({ now, onStepLimit, onRejection }: EngineEvents): Promise<QuickJS> {
  binaries ??= {
    wasm: binary('quickjs.wasm'),
    extensions: EXTENSIONS.map((name) => ({ name, wasm: binary(`${name}.so`) })),
  };
  let [steps, draws] = [0, 0];
  return QuickJS.create({
    ...binaries,
    timezoneOffset: 0,
    memoryLimit: MEMORY_MB << 20,
    maxStackSize: MAX_STACK_SIZE,
    onUnhandledRejection: onRejection,
    interruptHandler() {
      steps += STEPS_PER_POLL;
      if (steps > MAX_STEPS) onStepLimit();
      return steps > MAX_STEPS;
    },
    wasi: (memory: { buffer: ArrayBuffer }) => ({
      fd_write: () => BAD_DESCRIPTOR,
      clock_time_get(_clock: number, _precision: bigint, at: number) {
        new DataView(memory.buffer).setBigUint64(at, BigInt(now()) * 1_000_000n, true);
        return 0;
      },
      random_get(at: number, length: number) {
        const block = (): Buffer => createHash('sha256').update(String(draws++)).digest();
        const bytes = Buffer.concat(Array.from({ length: Math.ceil(length / 32) }, block), length);
        new Uint8Array(memory.buffer).set(bytes, at);
        return 0;
      },
    }),
  });
}
