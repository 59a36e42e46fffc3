/** A forgiving scanner for the markup of components. It finds tags and code, and builds no tree. */

/** A stretch of the file. */
export interface Snippet {
  text: string;
  offset: number;
}

export interface Attribute {
  name: string;
  offset: number;
  value?: Snippet;
  /** The `{…}` in its value, where single braces hold code. */
  code: Snippet[];
}

export interface Tag {
  name: string;
  offset: number;
  attributes: Attribute[];
  /** What stands in a `<script>`, a `<style>` or a template in another language. */
  raw?: Snippet;
}

export interface MarkupVisitor {
  /** `{…}` in Svelte and Astro, `{{…}}` in Vue and Angular. */
  braces: 'single' | 'double';
  open(tag: Tag): void;
  /** Once for each `open`, innermost first, also where the end tag is missing. */
  close?(): void;
  code(code: Snippet): void;
  /** Angular's `@name (parameters) {`, its `@let`, and with the name `}` the end of a block. */
  block?(name: string, parameters: Snippet): void;
}

const VOID_ELEMENT = /^(?:area|base|br|col|embed|hr|img|input|link|meta|source|track|wbr)$/;
const CODE_TOKEN = /"(?:[^"\\\n]|\\.)*"|(?<!\w)'(?:[^'\\\n]|\\.)*'|(?<=\s)\/\/.*|\/\*[^]{0,2000}?\*\/|[(){};]/g;

/** The offset of the `closer` that ends code, past nested brackets, strings and comments. The text's length if there is none. */
function endOfCode(text: string, from: number, closer: ')' | '}' | ';'): number {
  const opener = closer === ')' ? '(' : '{';
  let depth = 0;
  CODE_TOKEN.lastIndex = from;
  for (let match = CODE_TOKEN.exec(text); match; match = CODE_TOKEN.exec(text)) {
    if (match[0] === closer && (closer === ';' || depth-- === 0)) return match.index;
    if (match[0] === opener) depth++;
  }
  return text.length;
}

class Scanner {
  private at = 0;
  private readonly open: string[] = [];

  constructor(
    private readonly text: string,
    private readonly visitor: MarkupVisitor,
  ) {}

  run(from: number): void {
    const { text, visitor } = this;
    const marks = ['<!--', '</?[A-Za-z][\\w.:-]*', visitor.braces === 'single' ? '\\{' : '\\{\\{'];
    if (visitor.block) marks.push('@(?:else if|[a-z]+)(?=\\s*[({]|(?<=@let)\\s)', '\\}');
    const next = new RegExp(marks.join('|'), 'g');
    next.lastIndex = from;
    for (let match = next.exec(text); match; match = next.exec(text)) {
      const [mark] = match;
      this.at = next.lastIndex;
      if (mark === '<!--') this.upTo('-->');
      else if (mark === '{{') visitor.code(this.upTo('}}'));
      else if (mark === '{') visitor.code(this.code('}'));
      else if (mark.startsWith('</')) this.closeTo(this.open.lastIndexOf(mark.slice(2)));
      else if (mark.startsWith('<')) this.tag(mark.slice(1), match.index);
      else this.block(mark.replace('@', ''));
      next.lastIndex = this.at;
    }
    this.closeTo(0);
  }

  private take(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.at;
    const found = pattern.exec(this.text)?.[0];
    this.at += found?.length ?? 0;
    return found;
  }

  private cut(end: number, skipped: number): Snippet {
    const snippet = { text: this.text.slice(this.at, end), offset: this.at };
    this.at = end + skipped;
    return snippet;
  }

  private upTo(mark: string): Snippet {
    const end = this.text.indexOf(mark, this.at);
    return this.cut(end < 0 ? this.text.length : end, mark.length);
  }

  private code(closer: ')' | '}' | ';'): Snippet {
    return this.cut(endOfCode(this.text, this.at, closer), 1);
  }

  private block(name: string): void {
    const none = { text: '', offset: this.at };
    const parameters = name === 'let' ? this.code(';') : name !== '}' && this.take(/\s*\(/y) ? this.code(')') : none;
    if (name === 'let' || name === '}' || this.take(/\s*\{/y)) this.visitor.block?.(name, parameters);
  }

  private closeTo(depth: number): void {
    while (depth >= 0 && this.open.length > depth) {
      this.open.pop();
      this.visitor.close?.();
    }
  }

  private value(attribute: Attribute): void {
    const quote = this.take(/["']/y);
    const isSingle = this.visitor.braces === 'single';
    const plain = new RegExp(`[^${quote ?? '\\s>'}${isSingle ? '{' : ''}]*`, 'y');
    const offset = this.at;
    for (this.take(plain); isSingle && this.take(/\{/y); this.take(plain)) {
      attribute.code.push(this.code('}'));
      if (!quote) break;
    }
    attribute.value = { text: this.text.slice(offset, this.at), offset };
    if (quote) this.at++;
  }

  private tag(name: string, offset: number): void {
    const tag: Tag = { name, offset, attributes: [] };
    let end: string | undefined;
    while (this.at < this.text.length && !(end = this.take(/\s*\/?>/y))) {
      this.take(/[\s/=]*/y);
      const attribute: Attribute = { name: '', offset: this.at, code: [] };
      if (this.visitor.braces === 'single' && this.take(/\{/y)) attribute.code.push(this.code('}'));
      else {
        attribute.name = this.take(/[^\s=>/]*/y) ?? '';
        if (this.take(/\s*=\s*/y)) this.value(attribute);
      }
      tag.attributes.push(attribute);
    }
    const isEmpty = end?.endsWith('/>') || VOID_ELEMENT.test(name);
    const isForeign =
      name === 'template' && tag.attributes.some((each) => each.name === 'lang' && each.value?.text !== 'html');
    if (!isEmpty && (name === 'script' || name === 'style' || isForeign)) tag.raw = this.upTo(`</${name}`);
    this.visitor.open(tag);
    this.open.push(name);
    if (isEmpty || tag.raw) this.closeTo(this.open.length - 1);
  }
}

export function scanMarkup(text: string, visitor: MarkupVisitor, from = 0): void {
  new Scanner(text, visitor).run(from);
}
