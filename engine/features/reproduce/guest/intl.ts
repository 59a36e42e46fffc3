import { decode, encode, FORMATTERS, METHODS } from './encoding';
import { host, type AnyFunction, type Members } from './host';
import { withStandIns } from './stand-ins';

function call(name: string, locales: unknown, options: unknown, method?: string, ...values: unknown[]): unknown {
  const reply = decode(host.intl(encode([name, locales, options, method, values])));
  const { value, error } = reply as { value: unknown; error?: [string, string] };
  if (error) throw error[0] === 'RangeError' ? new RangeError(error[1]) : new TypeError(error[1]);
  return value;
}

const formatter = (name: string): AnyFunction =>
  function (locales, options) {
    call(name, locales, options);
    const bound = (method: string): AnyFunction => call.bind(undefined, name, locales, options, method);
    // Without a date the host would format its own present.
    const format: AnyFunction = (value = name === 'DateTimeFormat' ? Date.now() : undefined, ...rest) =>
      bound('format')(value, ...rest);
    return { ...Object.fromEntries(METHODS.map((method) => [method, bound(method)])), format };
  };

const DATE = { year: 'numeric', month: 'numeric', day: 'numeric' };
const TIME = { hour: 'numeric', minute: 'numeric', second: 'numeric' };

/** `defaults` apply unless the options name one of the `fields`. */
const dateMethod = (defaults: Members, fields: RegExp): AnyFunction =>
  function (this: Date, locales, options) {
    const hasFields = Object.keys(options ?? {}).some((key) => fields.test(key));
    const all = { ...(hasFields ? {} : defaults), ...(options as Members) };
    return Number.isNaN(this.getTime()) ? 'Invalid Date' : call('DateTimeFormat', locales, all, 'format', this);
  };

/** The engine has no `Intl`, and its own `localeCompare` differs from V8's in silence. The host's answer in their place. */
export function installIntl(): void {
  const members = Object.fromEntries(FORMATTERS.map((name) => [name, formatter(name)]));
  Object.assign(globalThis, { Intl: withStandIns('Intl', members) });
  Object.assign(Date.prototype, {
    toLocaleString: dateMethod({ ...DATE, ...TIME }, /^(?:weekday|year|month|day|hour|minute|second|\w+Style)$/),
    toLocaleDateString: dateMethod(DATE, /^(?:weekday|year|month|day|dateStyle)$/),
    toLocaleTimeString: dateMethod(TIME, /^(?:hour|minute|second|timeStyle)$/),
  });
  Number.prototype.toLocaleString = function (this: number, locales?: unknown, options?: unknown) {
    return call('NumberFormat', locales, options, 'format', Number(this)) as string;
  };
  String.prototype.localeCompare = function (this: string, other: string, locales?: unknown, options?: unknown) {
    return call('Collator', locales, options, 'compare', String(this), String(other)) as number;
  };
}
