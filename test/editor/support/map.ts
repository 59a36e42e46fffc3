import { expect } from 'vitest';

/** Opens the map of the sample shop, and gives what a test reads and points at in it. */
export async function showMap(editor) {
  await editor.command('faultline.showRiskMap');
  const page = editor.webview();
  const texts = (selector: string) => page.locator(selector).allTextContents();
  const tiles = page.locator('.treemap');
  const row = (name: string) =>
    page.locator('.reading-list .row').filter({ has: page.getByText(name, { exact: true }) });
  await page.locator('.totals', { hasText: /^6 files.*[1-9] findings/ }).waitFor();
  await editor.idle();
  return {
    page,
    tiles,
    row,
    texts,
    trail: async () => (await texts('.trail button')).join('/'),
    listed: () => texts('.reading-list .name'),
    side: (direction: string) => texts(`.graph ul.${direction} .name`),
    /** The middle of a tile, which is painted and so has no element: the ring that its row in the list draws has. */
    async middleOf(name: string) {
      const ring = page.locator('.ring.pointed');
      const middle = async () => {
        await editor.page.mouse.move(0, 0);
        await row(name).hover();
        return ring.evaluate(({ hidden, style, offsetWidth, offsetHeight }) => {
          const [x, y = 0] = style.translate.split(' ').map((length) => parseFloat(length));
          return hidden ? undefined : { x: x + offsetWidth / 2, y: y + offsetHeight / 2 };
        });
      };
      let position;
      await editor.idle();
      await expect.poll(async () => (position = await middle())).toBeDefined();
      return position;
    },
    /** The code that is open beside the map, which keeps the focus: "src/a.js:12". */
    code: () =>
      editor.run((vscode) =>
        vscode.window.visibleTextEditors
          .filter(({ viewColumn }) => viewColumn === 2)
          .map(
            ({ document, selection }) =>
              `${vscode.workspace.asRelativePath(document.uri)}:${selection.active.line + 1}`,
          )
          .join(),
      ),
  };
}
