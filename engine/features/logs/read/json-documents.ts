import { isRecord, recordsIn } from '../events/exported';
import { salvageObject } from '../events/json';
import { MAX_LINE_LENGTH, type TakeLine } from './lines';

const OPENING = /^\s*(?:[{[]$|\[\s*(?:\{\s*(?:"|$)|\[\s*[{"])|\{\s*"[^"]{1,80}":\s*[{[]+$)/;
const LONG_OPENING = /^\s*(\{.{0,2000}?":\s*)?\[\s*[{[]/;
const JSON_LINE = /^\s*(?:["{}\]]|\[(?:\s*["{[\]]|$)|(?:-?[\d.eE+-]+|true|false|null),?\s*$|$)/;
const TOKEN = /["\\{}[\]]/g;

interface Span {
  text: string;
  line: number;
  endLine: number;
}

const compact = (text: string): string =>
  text
    .split('\n')
    .map((line) => line.trim())
    .join('');

/**
 * Turns JSON that spans lines, or one very long line, into a line for each record. The elements of its outermost lists
 * are passed on as they end, so an export of any size is read in bounded memory.
 */
export class JsonDocuments {
  /** Where documents stopped before their end. */
  readonly cut = { count: 0, first: 0 };
  private depth = 0;
  /** The depth of the list whose elements are being gathered, or 0. */
  private listDepth = 0;
  private inString = false;
  private escaped = false;
  /** The document's lines, until it is known to be a container and not one record. */
  private held?: Span[];
  private heldLength = 0;
  private elements: Span[] = [];
  private element?: Span;
  /** The last character of the line before. */
  private previous = 0;

  constructor(
    private readonly take: TakeLine,
    private readonly onOverlong: (line: number) => void,
  ) {}

  add(text: string, line: number): void {
    if (this.depth > 0 && !JSON_LINE.test(text)) this.end(line);
    if (this.depth === 0) {
      const first = text === '' ? NaN : text.charCodeAt(0);
      const last = text === '' ? NaN : text.charCodeAt(text.length - 1);
      const mayOpen = last === 123 || last === 91 || (first === 91 && (last === 93 || text.charCodeAt(1) === 123));
      // Indented, or below an open bracket or a comma, it is part of a message, such as an error's list of issues.
      const isPart = first <= 32 || this.previous === 91 || this.previous === 123 || this.previous === 44;
      this.previous = last;
      if (!mayOpen || isPart || !OPENING.test(text)) return this.take(text, line, line);
      this.open();
      this.previous = 0;
    }
    this.scan(`${text}\n`, line);
    if (this.inString) this.end(line);
  }

  /** Takes a piece of a line that is too long to keep, if that line is a list of records. */
  addPiece(text: string, line: number, first: boolean): boolean {
    if (first) {
      const match = this.depth === 0 && LONG_OPENING.exec(text);
      if (!match || isRecord(salvageObject(match[1] ?? ''))) return false;
      this.open();
      this.held = undefined;
    }
    this.scan(text, line);
    return true;
  }

  /** What was begun is no JSON after all, or is cut short. */
  end(line: number): void {
    if (this.depth === 0) return;
    this.depth = 0;
    this.inString = this.escaped = false;
    if (this.held && (this.elements.length === 0 || this.isOneRecord())) {
      for (const span of this.held) this.take(span.text.trimEnd(), span.line, span.line);
      return;
    }
    if (this.cut.count++ === 0) this.cut.first = line;
    if (this.element) this.elements.push(this.element);
    this.flush();
  }

  private open(): void {
    this.held = [];
    this.elements = [];
    this.element = undefined;
    this.heldLength = this.listDepth = 0;
  }

  private scan(text: string, line: number): void {
    this.held?.push({ text, line, endLine: line });
    this.heldLength += text.length;
    let from = 0;
    TOKEN.lastIndex = Number(this.escaped);
    this.escaped = false;
    // Each match moves `lastIndex` on.
    while (TOKEN.test(text)) {
      const at = TOKEN.lastIndex - 1;
      const char = text[at];
      if (char === '\\') this.escaped = ++TOKEN.lastIndex > text.length;
      else if (char === '"') this.inString = !this.inString;
      else if (this.inString) continue;
      else if (char === '{' || char === '[') {
        if (this.listDepth > 0 && this.depth === this.listDepth) {
          this.element = { text: '', line, endLine: line };
          from = at;
        }
        this.depth++;
        if (char === '[') this.listDepth ||= this.depth;
      } else if (this.depth > 0) {
        if (this.depth-- === this.listDepth) this.listDepth = 0;
        if (this.element && this.depth === this.listDepth) {
          this.elements.push({ ...this.element, text: this.element.text + text.slice(from, at + 1), endLine: line });
          this.element = undefined;
        }
      }
    }
    if (this.element && this.element.text.length <= 16 * MAX_LINE_LENGTH) this.element.text += text.slice(from);
    if (this.held && this.depth === 0 && (this.elements.length === 0 || this.isOneRecord())) {
      const whole = compact(this.held.map((span) => span.text).join(''));
      return this.take(whole, this.held[0]?.line ?? line, line);
    }
    if (this.heldLength > MAX_LINE_LENGTH && this.held && this.elements.length === 0 && !this.element) this.end(line);
    else if (!this.held || this.depth === 0 || this.heldLength > MAX_LINE_LENGTH) this.flush();
  }

  private isOneRecord(): boolean {
    const text = (this.held ?? [])
      .map((span) => span.text)
      .join('')
      .trim();
    if (!text.startsWith('{')) return false;
    try {
      return recordsIn(JSON.parse(text.replace(/,$/, ''))).length <= 1;
    } catch {
      return isRecord(salvageObject(text.slice(0, text.indexOf('['))));
    }
  }

  private flush(): void {
    this.held = undefined;
    for (const { text, line, endLine } of this.elements.splice(0)) {
      if (text.length > 16 * MAX_LINE_LENGTH) this.onOverlong(line);
      // A row that is itself a list gets an object around it, as only objects are records.
      this.take(text.startsWith('[') ? `{"row":${compact(text)}}` : compact(text), line, endLine);
    }
  }
}
