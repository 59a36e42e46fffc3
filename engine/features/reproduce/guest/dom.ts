import { library } from './builtins';
import { setGlobal } from './globals';
import { host, type AnyFunction, type Members } from './host';
import { standIn } from './stand-ins';

/** Browser APIs that linkedom lacks. */
const ABSENT = [
  'history',
  'matchMedia',
  'getComputedStyle',
  'ResizeObserver',
  'IntersectionObserver',
  'alert',
  'confirm',
  'scrollTo',
  'open',
];

interface Page extends Members {
  document: { createElement(name: string): object; body: { append(node: object): void } };
}

let page: Page | undefined;

function newStorage(): object {
  const items = new Map<string, string>();
  return {
    getItem: (key: string) => items.get(String(key)) ?? null,
    setItem: (key: string, value: unknown) => void items.set(String(key), String(value)),
    removeItem: (key: string) => void items.delete(String(key)),
    clear: () => items.clear(),
  };
}

/** Makes the globals a browser's, with an empty document. Gives `window`. */
export function dom(url = 'http://localhost/'): unknown {
  if (page) return globalThis;
  const linkedom = library('web/dom');
  const window = (page = (linkedom.parseHTML as (html: string) => Page)(
    '<!doctype html><html><head></head><body></body></html>',
  ));
  const classes = Object.keys(linkedom).filter((name) =>
    /^(?:HTML|SVG|DOM|Document|Element|Node|Text|\w*Event)/.test(name),
  );
  for (const name of [...classes, 'document', 'MutationObserver']) setGlobal(name, window[name] ?? linkedom[name]);
  for (const name of ['addEventListener', 'removeEventListener', 'dispatchEvent']) setGlobal(name, window[name]);
  for (const name of ABSENT) if (!(name in globalThis)) setGlobal(name, standIn(name));
  const browser = {
    window: globalThis,
    self: globalThis,
    location: new URL(url),
    localStorage: newStorage(),
    sessionStorage: newStorage(),
    requestAnimationFrame: (callback: AnyFunction) => setTimeout(() => callback(performance.now()), 16),
    cancelAnimationFrame: clearTimeout,
    reportError: (error: unknown) => host.fail('throw', error),
  };
  for (const [name, value] of Object.entries(browser)) setGlobal(name, value);
  return globalThis;
}

interface Root {
  render(element: unknown): void;
  unmount(): void;
}

export interface Rendered {
  container: object;
  rerender(props?: object): Promise<void>;
  unmount(): Promise<void>;
}

/** Long enough for React's scheduler to run the effects, and the renders that they cause. */
const effects = (): Promise<void> => new Promise((resolve) => setTimeout(resolve, 1));

/** Mounts a React component with the React that `require` gives, and waits for its effects. */
export async function render(
  require: (name: string) => unknown,
  component: unknown,
  props?: object,
): Promise<Rendered> {
  const { document } = dom() as Page;
  const { createElement, version } = require('react') as { createElement: AnyFunction; version: string };
  const container = document.createElement('div');
  document.body.append(container);
  const legacy = require('react-dom') as Record<'render' | 'unmountComponentAtNode', AnyFunction>;
  const root: Root =
    parseInt(version, 10) >= 18
      ? (require('react-dom/client') as { createRoot(container: object): Root }).createRoot(container)
      : {
          render: (element) => legacy.render(element, container),
          unmount: () => legacy.unmountComponentAtNode(container),
        };
  const rerender = (next?: object): Promise<void> => (root.render(createElement(component, next)), effects());
  await rerender(props);
  return { container, rerender, unmount: () => (root.unmount(), effects()) };
}
