import { createHash, createHmac } from 'node:crypto';
import { decode, encode, FORMATTERS, METHODS } from '../guest/encoding';

// Pure functions that the engine lacks. They take and give strings, and see nothing of the machine.

type Formatter = Record<string, (...values: unknown[]) => unknown>;
type Request = [
  name: string,
  locales: unknown,
  options: object | undefined,
  method: string | undefined,
  values: unknown[],
];

/** Builds a formatter of `Intl` and calls one method of it. The defaults are fixed, so that all machines agree. */
export function intl(request: string): string {
  const [name, locales, options, method, values] = decode(request) as Request;
  try {
    if (!FORMATTERS.includes(name) || (method !== undefined && !METHODS.includes(method)))
      throw new TypeError(`Intl.${name} has no ${method}`);
    const Class = Reflect.get(Intl, name) as new (locales: unknown, options: object) => Formatter;
    const given = Object.entries(options ?? {}).filter(([, value]) => value !== undefined);
    const wanted = locales === undefined || (Array.isArray(locales) && locales.length === 0) ? 'en-US' : locales;
    const formatter = new Class(wanted, { timeZone: 'UTC', ...Object.fromEntries(given) });
    return encode({ value: method === undefined ? undefined : formatter[method]?.(...values) });
  } catch (error) {
    return encode({ error: [error instanceof RangeError ? 'RangeError' : 'TypeError', (error as Error).message] });
  }
}

/** All in hexadecimal. With a key it is an HMAC. */
export function digest(algorithm: string, data: string, key?: string): string {
  const hash = key === undefined ? createHash(algorithm) : createHmac(algorithm, Buffer.from(key, 'hex'));
  return hash.update(data, 'hex').digest('hex');
}
