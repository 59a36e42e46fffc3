/** A request that cannot be met. The message names the cause and the way out, and is shown as it stands. */
export class InputError extends Error {
  override readonly name = 'InputError';
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Not by `instanceof`, which an error from another context fails, such as a script's time-out. */
export function codeOf(error: unknown): string | undefined {
  const { code } = (error ?? {}) as { code?: unknown };
  return typeof code === 'string' ? code : undefined;
}

const DISK_PROBLEMS: Record<string, string> = {
  ENOENT: 'does not exist',
  ENOTDIR: 'does not exist',
  EACCES: 'cannot be read: permission denied',
  EPERM: 'cannot be read: permission denied',
  EISDIR: 'is a folder, not a file',
  ELOOP: 'is a link that leads back to itself',
  ENAMETOOLONG: 'has a path that is too long for this system',
};

/** Why a path could not be read, worded to follow the path: "does not exist". */
export function diskProblem(error: unknown): string {
  return DISK_PROBLEMS[codeOf(error) ?? ''] ?? `cannot be read: ${messageOf(error)}`;
}
