/** A slice keeps the whole chunk of the log that it was cut from alive; this copy does not. */
export const detached = (text: string): string => ` ${text}`.slice(1);
