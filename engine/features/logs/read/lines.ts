export const MAX_LINE_LENGTH = 1024 * 1024;

export type TakeLine = (text: string, line: number, endLine: number) => void;

// eslint-disable-next-line no-control-regex -- colour codes, cursor moves and terminal links
const ESCAPES = /\x1b(?:\[\d\dm|\[[0-?]{0,40}[ -/]?[@-~]|\][^\x07\x1b\n]{0,2000}(?:\x07|\x1b\\))/g;

export const withoutColour = (text: string): string => (text.includes('\x1b') ? text.replace(ESCAPES, '') : text);

/** A colour code whose escape character a paste has lost or spelled out. `[5m]` is a duration. */
const SPELLED_COLOUR =
  /(?:[␛\ufffd]|\^\[|\\{1,2}(?:u001[bB]|x1[bB]|033)|#033)?\[(?:0|39|\d{1,3}(?:;\d{1,3}){0,5}(?!m\]))m/g;

/** Text that was copied from a web page or a terminal, as its program wrote it. */
function cleaned(copied: string): string {
  const text = copied.replaceAll('\u00a0', ' ');
  if (text.includes('\x1b')) return text.replace(ESCAPES, '');
  return text.includes('[39m') || text.includes('[0m') ? text.replace(SPELLED_COLOUR, '') : text;
}

/** Cuts text that arrives in pieces into numbered lines, without their ends or colour codes. */
export class LineSplitter {
  count = 0;
  private partial = '';
  private separator?: string;
  /** Whether the overlong line that is being read goes to `takePiece`. Undefined for any other line. */
  private inPieces?: boolean;

  constructor(
    private readonly take: (text: string, line: number) => void,
    private readonly onOverlong: (line: number) => void,
    /** Is offered the start of an overlong line, and if it accepts that, gets the rest. */
    private readonly takePiece?: (text: string, line: number, first: boolean) => boolean,
  ) {}

  write(coloured: string): void {
    const text = cleaned(coloured);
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
    if (this.inPieces) this.takePiece?.(this.partial, this.count + 1, false);
    else if (this.partial.length > MAX_LINE_LENGTH)
      this.inPieces ??= this.takePiece?.(this.partial, this.count + 1, true);
    if (this.inPieces) this.partial = '';
  }

  end(): void {
    if (this.inPieces || (this.partial !== '' && this.partial !== '\ufeff')) this.emit(withoutColour(this.partial));
  }

  private emit(whole: string): void {
    this.partial = '';
    this.count++;
    const { inPieces } = this;
    this.inPieces = undefined;
    if (inPieces) return void this.takePiece?.(whole, this.count, false);
    if (whole.length > MAX_LINE_LENGTH && this.takePiece?.(whole, this.count, true)) return;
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
