/** A function with enough logic to get a score. */
export const tangled = (name = 'f') =>
  `export function ${name}(a) {\n  for (const x of a) if (x) for (const y of x) if (y && a) return y;\n}\n`;

export const CALM = 'export const a = 1;\n';

export const utf16be = (text: string) => Buffer.from(text, 'utf16le').swap16();

/** The ways that editors and shells save one text. */
export const SAVED_FORMS = {
  'UTF-8 with a BOM': (text: string) => Buffer.from(`\ufeff${text}`),
  CRLF: (text: string) => Buffer.from(text.replaceAll('\n', '\r\n')),
  CR: (text: string) => Buffer.from(text.replaceAll('\n', '\r')),
  'UTF-16LE with a BOM and CRLF': (text: string) => Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`, 'utf16le'),
  'UTF-16LE': (text: string) => Buffer.from(text, 'utf16le'),
  'UTF-16BE with a BOM': (text: string) => utf16be(`\ufeff${text}`),
  'UTF-16BE': utf16be,
};
