import path from 'node:path';

const exactly = (text) => new RegExp(`^${text.replace(/[^\w\s]/g, '\\$&')}$`, 'i');

/** One of Faultline's views, by its title. Lists are virtual, so only the rows on screen exist. */
function view(page, title, { idle, command }) {
  const pane = page
    .locator('.part.sidebar .pane')
    .filter({ has: page.locator(`.pane-header[aria-label^="${title}"]`) });
  const rows = pane.locator('.monaco-list-row');
  const row = (label) => {
    const hasText = typeof label === 'string' ? exactly(label) : label;
    return rows.filter({ has: page.locator('.label-name', { hasText }) }).first();
  };
  /** A click is lost on a row that is being replaced. */
  const settled = async (label) => {
    await row(label).waitFor();
    await idle();
    return row(label);
  };
  const click = async (label) => (await settled(label)).locator('.label-name').click({ position: { x: 3, y: 8 } });
  return {
    pane,
    row,
    /** Each as "label | description", indented by its depth. */
    rows: () =>
      rows.evaluateAll((all) =>
        all
          .sort((a, b) => a.dataset.index - b.dataset.index)
          .map((item) => {
            const parts = ['.label-name', '.label-description'].map((part) => item.querySelector(part)?.textContent);
            return '  '.repeat(item.ariaLevel - 1) + parts.filter(Boolean).join(' | ');
          }),
      ),
    message: () => pane.locator('.message').innerText(),
    welcome: async () => (await pane.locator('.welcome-view-content').allInnerTexts()).join(),
    click,
    async tooltip(label) {
      await click(label);
      await idle();
      await command('list.showHover');
      return page.locator('.monaco-hover.workbench-hover').innerText();
    },
    async expand(label) {
      if ((await (await settled(label)).getAttribute('aria-expanded')) !== 'true')
        await row(label).locator('.monaco-tl-twistie').click();
    },
    /** Clicks one of the buttons that a row shows under the pointer. */
    async act(label, action) {
      await (await settled(label)).hover({ position: { x: 5, y: 5 } });
      await row(label).getByRole('button', { name: action }).click();
    },
  };
}

/** What a test does to the editor and reads from it: through the page where a user would look, else through the API. */
export function workbench(page, { run, nextConnection }, root) {
  const command = (id, ...args) =>
    run(async (vscode, _, all) => void (await vscode.commands.executeCommand(...all)), [id, ...args]);
  const ready = () => run(async (_, probe) => void (await probe.product.activate()));
  const idle = () => run((_, probe) => probe.idle());
  const changedSettings = new Set();
  const absolute = (file) => path.resolve(root ?? '', file);
  const texts = async (selector) =>
    (await page.locator(selector).allTextContents()).map((text) => text.replace(/\s+/g, ' ').trim());
  return {
    page,
    root,
    run,
    ready,
    idle,
    changedSettings,
    command,
    /** Starts a command that will wait for the user. */
    start: (id, ...args) => run((vscode, _, all) => void vscode.commands.executeCommand(...all), [id, ...args]),
    /** Waits until what `action` does has loaded the window again. */
    async reloadBy(action) {
      await Promise.all([nextConnection(), action().catch(() => undefined)]);
      await ready();
    },
    set(key, value) {
      changedSettings.add(key);
      return run((vscode, _, to) => vscode.workspace.getConfiguration().update(to.key, to.value, true), { key, value });
    },
    /** Opens a file, with the cursor at the start of `at` if that text is given. */
    open: (file, at) =>
      run(
        async (vscode, _, { file, at }) => {
          // `openTextDocument` would keep the document, and its findings, for minutes after its tab has closed.
          const open = (options) => vscode.commands.executeCommand('vscode.open', vscode.Uri.file(file), options);
          await open({ preview: false });
          const { document } = vscode.window.activeTextEditor;
          const cursor = document.positionAt(at ? document.getText().indexOf(at) : 0);
          await open({ selection: new vscode.Range(cursor, cursor) });
        },
        { file: absolute(file), at },
      ),
    /** Replaces text in the active editor, without saving. */
    edit: (from, to) =>
      run(
        async (vscode, _, { from, to }) => {
          const { document } = vscode.window.activeTextEditor;
          const start = document.getText().indexOf(from);
          if (start < 0) throw new Error(`${document.fileName} does not hold ${from}`);
          const edit = new vscode.WorkspaceEdit();
          edit.replace(
            document.uri,
            new vscode.Range(document.positionAt(start), document.positionAt(start + from.length)),
            to,
          );
          if (!(await vscode.workspace.applyEdit(edit))) throw new Error('The edit was refused.');
        },
        { from, to },
      ),
    /** Applies a fix at the cursor. The editor's own command is cancelled by the light bulb's timer, if that runs out. */
    quickFix: (title) =>
      run(async (vscode, _, title) => {
        const { document, selection } = vscode.window.activeTextEditor;
        const query = [document.uri, selection, 'quickfix'];
        const fixes = await vscode.commands.executeCommand('vscode.executeCodeActionProvider', ...query);
        const fix = fixes.find((offered) => offered.title === title);
        if (!fix) throw new Error(`The quick fixes here are: ${fixes.map((offered) => offered.title)}`);
        await vscode.commands.executeCommand(fix.command.command, ...fix.command.arguments);
      }, title),
    /** "src/a.js:12". */
    cursor: () =>
      run((vscode) => {
        const editor = vscode.window.activeTextEditor;
        return editor && `${vscode.workspace.asRelativePath(editor.document.uri)}:${editor.selection.active.line + 1}`;
      }),
    /** Faultline's diagnostics for a file. */
    problems: (file) =>
      run(
        (vscode, _, name) =>
          vscode.languages
            .getDiagnostics(vscode.Uri.file(name))
            .filter(({ source }) => source?.startsWith('Faultline'))
            .map(({ range, message, code, severity, relatedInformation = [] }) => ({
              line: range.start.line + 1,
              severity: vscode.DiagnosticSeverity[severity],
              related: relatedInformation.map(
                ({ location }) => `${vscode.workspace.asRelativePath(location.uri)}:${location.range.start.line + 1}`,
              ),
              message,
              code,
            })),
        absolute(file),
      ),
    view: (title) => view(page, title, { idle, command }),
    /** The gutter's heat marks, each as "line level". */
    marks: () =>
      page.locator('.editor-instance .glyph-margin-widgets [class*="TextEditorDecorationType"]').evaluateAll((glyphs) =>
        glyphs
          .map((glyph) => {
            const level = /heat(?:\/|%2F)(\w+)-/.exec(
              glyph.ownerDocument.defaultView.getComputedStyle(glyph).backgroundImage,
            )?.[1];
            const numbers = [...glyph.closest('.monaco-editor').querySelectorAll('.line-numbers')];
            const beside = numbers.find(
              (number) => Math.abs(number.getBoundingClientRect().top - glyph.getBoundingClientRect().top) < 3,
            );
            return `${beside?.textContent} ${level}`;
          })
          .sort((a, b) => parseInt(a) - parseInt(b)),
      ),
    /** What decorations write after lines, which is CSS content and not text of the page. */
    annotations: () =>
      page
        .locator('.view-line span[class*="TextEditorDecorationType"]')
        .evaluateAll((spans) =>
          spans
            .map((span) => span.ownerDocument.defaultView.getComputedStyle(span, '::after').content)
            .filter((text) => text !== 'none'),
        ),
    /** The finding that is open beside its code. */
    thread: page.locator('.review-widget:visible'),
    lenses: () => texts('.monaco-editor .codelens-decoration a'),
    statusItem: page.locator('[id="faultline.faultline.risk"]'),
    status: async () => (await texts('[id="faultline.faultline.risk"]')).join(),
    /** Every message that Faultline has shown during this test, a line each. */
    notifications: () => run((_, probe) => probe.notifications.join('\n')),
    /** The element of the notification with this text, in the notification centre, which drops none. */
    async notification(hasText) {
      // The centre closes when its last entry goes, as a progress notification does just before the result is shown.
      await run((vscode) => void vscode.window.showInformationMessage('This entry keeps the centre open.'));
      await command('notifications.showList');
      const item = page.locator('.notifications-center .notification-list-item', { hasText });
      await item.waitFor();
      return item;
    },
    dialog: page.locator('.monaco-dialog-box'),
    /** Presses a button of the dialog, and gives the text that the dialog showed. */
    async answer(name) {
      const text = await page.locator('.monaco-dialog-box .dialog-message-container').innerText();
      await page.locator('.monaco-dialog-box').getByRole('button', { name, exact: true }).click();
      return text;
    },
    activeText: () => run((vscode) => vscode.window.activeTextEditor?.document.getText()),
    activeTab: () => run((vscode) => vscode.window.tabGroups.activeTabGroup.activeTab?.label),
    picks: () => texts('.quick-input-list .monaco-list-row'),
    /** Chooses the row of the open quick pick that has this label. */
    async pick(label) {
      await page
        .locator('.quick-input-list .label-name', { hasText: new RegExp(`^\\s*${exactly(label).source.slice(1)}`) })
        .first()
        .click();
    },
    webview: () => page.frameLocator('iframe.webview.ready').frameLocator('#active-frame'),
  };
}
