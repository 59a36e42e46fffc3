import { openProject } from '../../support/tools';

export const ORDERS = `export function shippingLabel(order) {
  return order.address.postcode;
}
export class Gateway {
  charge(order) {
    throw new Error('declined');
  }
}
`;

export const MESSAGE = "TypeError: Cannot read properties of undefined (reading 'postcode')";

export const TRACE = [
  MESSAGE,
  '    at shippingLabel (/srv/app/src/orders.js:2:24)',
  '    at Array.map (<anonymous>)',
  '    at next (/srv/app/node_modules/router/lib/route.js:163:13)',
];

/** The reply for a log, given as lines or as the bytes of a file. */
export function analyze(log: string[] | string | Uint8Array, input = {}, files = {}) {
  const { call } = openProject({
    'src/orders.js': ORDERS,
    'app.log': Array.isArray(log) ? `${log.join('\n')}\n` : log,
    ...files,
  });
  return call('analyze_logs', { logFile: 'app.log', ...input });
}

export const places = (frames = []) =>
  frames.map(({ file, line, approximate }) => `${file}:${line}${approximate ? '~' : ''}`);

/** A different made-up word for each number. */
export const wordFor = (n: number) =>
  `q${n.toString(20).replace(/./g, (digit) => String.fromCharCode(103 + parseInt(digit, 20)))}z`;
