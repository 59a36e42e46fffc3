export const MAX_LINE_LENGTH = 1024 * 1024;

// eslint-disable-next-line no-control-regex -- colour codes, cursor moves and terminal links
const ESCAPES = /\x1b(?:\[[0-?]{0,40}[ -/]?[@-~]|\][^\x07\x1b\n]{0,2000}(?:\x07|\x1b\\))/g;

export const withoutColour = (text: string): string => (text.includes('\x1b') ? text.replace(ESCAPES, '') : text);

/** Cuts text that arrives in pieces into numbered lines, without their ends or colour codes. */
export class LineSplitter {
  count = 0;
  private partial = '';
  private separator?: string;

  constructor(
    private readonly take: (text: string, line: number) => void,
    private readonly onOverlong: (line: number) => void,
  ) {}

  write(coloured: string): void {
    // Text copied from a web page has no-break spaces.
    const text = withoutColour(coloured).replaceAll('\u00a0', ' ');
    // A lone CR is a progress bar redrawing itself, unless the file has no other line end.
    if (text.includes('\n')) this.separator ??= '\n';
    else if (/\r[^\r]/.test(text)) this.separator ??= '\r';
    const separator = this.separator ?? '\n';
    let start = 0;
    for (let end = text.indexOf(separator); end >= 0; end = text.indexOf(separator, start)) {
      const line = text.slice(start, end);
      // A colour code may have been cut in two.
      this.emit(start === 0 ? withoutColour(this.partial + line) : line);
      start = end + 1;
    }
    if (this.partial.length <= MAX_LINE_LENGTH + 1) this.partial += text.slice(start);
  }

  end(): void {
    if (this.partial !== '' && this.partial !== '\ufeff') this.emit(withoutColour(this.partial));
  }

  private emit(whole: string): void {
    this.partial = '';
    this.count++;
    let end = whole.length;
    while (end > 0 && whole.charCodeAt(end - 1) === 13) end--;
    if (end > MAX_LINE_LENGTH) {
      end = MAX_LINE_LENGTH;
      this.onOverlong(this.count);
    }
    // Files joined with `cat` have a byte order mark at the start of each.
    const start = end > 0 && whole.charCodeAt(0) === 0xfeff ? 1 : 0;
    this.take(start === 0 && end === whole.length ? whole : whole.slice(start, end), this.count);
  }
}
