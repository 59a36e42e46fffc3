import { defineLibrary, STRING } from './library';

const LATER = { runs: 'later', result: 'ignored' } as const;
const TIMER = { ...LATER, detached: true } as const;

/** The browser, and the web APIs that servers have too. */
export const dom = defineLibrary({
  name: 'dom',
  globals: true,
  api: {
    'setTimeout|queueMicrotask|requestAnimationFrame|requestIdleCallback': { callback: TIMER },
    setInterval: { callback: TIMER, releasedBy: 'clearInterval' },
    'clearInterval|clearTimeout': { releases: true },
    removeEventListener: { is: 'EventTarget#removeEventListener' },
    addEventListener: { is: 'EventTarget#addEventListener' },
    'console.*': { logs: true },
    atob: { returns: STRING, parses: true, fails: 'the text is not base64' },

    'EventTarget#addEventListener': {
      recognisedBy: 'anything',
      callback: LATER,
      releasedBy: 'EventTarget#removeEventListener',
    },
    'EventTarget#removeEventListener': { recognisedBy: 'anything', releases: true },
    document: { is: 'Document#' },
    'Document#': { extends: 'Element#' },
    'Document#body|head|documentElement': { is: 'Element#' },
    'Document#createElement': { returns: 'Element#' },
    'Document#getElementById': { nullable: 'null', when: 'no element has that id', returns: 'Element#' },
    'HTMLElement|HTMLDivElement|HTMLInputElement|HTMLFormElement|HTMLButtonElement|HTMLAnchorElement#': {
      is: 'Element#',
    },
    'Element#': { extends: 'EventTarget#' },
    'Element#querySelector': {
      recognisedBy: 'string',
      nullable: 'null',
      when: 'no element matches',
      returns: 'Element#',
    },
    'Element#closest': { nullable: 'null', when: 'no ancestor matches', returns: 'Element#' },
    'Element#getAttribute': { nullable: 'null', when: 'the attribute is absent', returns: STRING },
    getComputedStyle: { dereferences: [0] },
    getSelection: { nullable: 'null', when: 'the document is not shown' },

    'localStorage|sessionStorage': { is: 'Storage#' },
    prompt: { often: true, nullable: 'null', when: 'the user cancels', returns: STRING },
    'Storage#getItem': {
      stored: true,
      often: true,
      nullable: 'null',
      when: 'nothing is stored under the key',
      returns: STRING,
    },
    'navigator.clipboard': { nullable: 'undefined', when: 'the page is served over plain HTTP' },
    'navigator.clipboard.writeText|readText|write|read': { promise: true, fails: 'permission is refused' },
    'navigator.mediaDevices.getUserMedia|getDisplayMedia': { promise: true, fails: 'permission is refused' },
    'Document#referrer': { input: true, extends: STRING },
    'location.hash|search|href|pathname': { input: true, extends: STRING },
    'crypto.subtle.*': { promise: true },

    URL: { parses: true, fails: 'the text is not a URL' },
    'URL#searchParams': { is: 'URLSearchParams#' },
    'URLSearchParams#get': { input: true, nullable: 'null', when: 'the parameter is absent', returns: STRING },
    'FormData#get': { input: true, nullable: 'null', when: 'the field is absent' },
    'Headers#get': { input: true, nullable: 'null', when: 'the header is absent', returns: STRING },
    fetch: { http: 'request', promise: true, returns: 'Response#', fails: 'the request cannot be sent' },
    'Request|Response#url': { extends: STRING },
    'Request#method|signal|body': {},
    'Request|Response#headers': { is: 'Headers#' },
    'Request|Response#json': { promise: true, json: true, fails: 'the body is not JSON', readsBody: true },
    'Request|Response#text': { promise: true, returns: STRING, readsBody: true },
    'Request|Response#formData': { promise: true, returns: 'FormData#', readsBody: true },
    'Request|Response#blob|arrayBuffer': { promise: true, readsBody: true },
    'Request#json|text|formData': { input: true },
    'Response.json|redirect': { returns: 'Response#', pure: true },
    'Response.json': { inspects: true },
    Response: { pure: true },
  },
});
