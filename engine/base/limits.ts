export const MAX_SOURCE_FILES = 100_000;
export const MAX_FOLDER_DEPTH = 64;
export const MAX_SOURCE_BYTES = 4 * 1024 * 1024;

/** Electron gives a process 4 GB for the heaps of all its threads, other extensions' included. Past that it aborts. */
export const heapLimits = (
  electron = Boolean(process.versions.electron),
): Record<'engineMb' | 'checkerMb' | 'parserMb' | 'parsers', number> =>
  electron
    ? { engineMb: 1280, checkerMb: 1024, parserMb: 448, parsers: 3 }
    : { engineMb: 4096, checkerMb: 2048, parserMb: 1024, parsers: 6 };
