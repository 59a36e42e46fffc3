export const MAX_SOURCE_FILES = 100_000;
export const MAX_FOLDER_DEPTH = 64;
export const MAX_SOURCE_BYTES = 4 * 1024 * 1024;
