import path from 'node:path';

// The bundler fills these in; see esbuild.mjs.
declare const __BUNDLE_FOLDER__: string;
declare const __BUILD_ID__: string;
declare const __VERSION__: string;

export const VERSION = __VERSION__;

/** Changes with every change to the engine, so nothing cached by another build is believed. */
export const BUILD_ID = __BUILD_ID__;

export function bundledFile(name: string): string {
  return path.join(__BUNDLE_FOLDER__, name);
}
