import { randomBytes } from 'node:crypto';

export interface PageSources {
  script: string;
  style: string;
}

const attribute = (text: string): string => text.replace(/[&"<>]/g, (mark) => `&#${mark.charCodeAt(0)};`);

/**
 * Nothing from the project stands in the page's source. The policy allows our one script and one style sheet, no
 * connection, and no string to be parsed as markup.
 */
export function pageHtml({ script, style }: PageSources): string {
  const nonce = randomBytes(18).toString('base64');
  const policy = [
    "default-src 'none'",
    `script-src 'nonce-${nonce}'`,
    `style-src 'nonce-${nonce}'`,
    "base-uri 'none'",
    "form-action 'none'",
    "require-trusted-types-for 'script'",
  ];
  return `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy.join('; ')}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>Risk Map</title>
    <link rel="stylesheet" nonce="${nonce}" href="${attribute(style)}">
  </head>
  <body>
    <script nonce="${nonce}" src="${attribute(script)}"></script>
  </body>
</html>`;
}
