import ts from 'typescript';

/** FNV-1a over a tree's kinds and texts, so that what a formatter changes leaves it alone. */
export class TreeHash {
  value = 0x811c9dc5;
  size = 0;

  constructor(private readonly leaveOut: (node: ts.Node) => boolean = () => false) {}

  readonly add = (node: ts.Node): void => {
    if (node.kind === ts.SyntaxKind.ExportKeyword || node.kind === ts.SyntaxKind.DefaultKeyword) return;
    if (node.kind === ts.SyntaxKind.EmptyStatement || this.leaveOut(node)) return;
    if (node.kind === ts.SyntaxKind.ParenthesizedExpression || node.kind === ts.SyntaxKind.ParenthesizedType)
      return void ts.forEachChild(node, this.add);
    if (node.kind === ts.SyntaxKind.JsxText) return this.addText((node as ts.JsxText).text.replace(/\s+/g, ''));
    this.size++;
    const { text, operator } = node as { text?: string; operator?: number };
    if (text !== undefined) {
      const quotedKey =
        node.kind === ts.SyntaxKind.StringLiteral && (node.parent as ts.PropertyAssignment).name === node;
      const plainTemplate = node.kind === ts.SyntaxKind.NoSubstitutionTemplateLiteral;
      this.mix(quotedKey ? ts.SyntaxKind.Identifier : plainTemplate ? ts.SyntaxKind.StringLiteral : node.kind);
      return this.addText(text);
    }
    this.mix(node.kind);
    if (operator !== undefined) this.mix(operator);
    if (node.kind === ts.SyntaxKind.VariableDeclarationList) this.mix(node.flags & ts.NodeFlags.BlockScoped);
    if (node.kind === ts.SyntaxKind.ForStatement) {
      const { initializer, condition } = node as ts.ForStatement;
      this.mix((initializer ? 1 : 0) + (condition ? 2 : 0));
    }
    ts.forEachChild(node, this.add);
    this.mix(-1);
  };

  private addText(text: string): void {
    for (let i = 0; i < text.length; i++) this.mix(text.charCodeAt(i));
  }

  private mix(code: number): void {
    this.value = Math.imul(this.value ^ code, 0x01000193) >>> 0;
  }
}

export function hashOf(nodes: readonly ts.Node[], leaveOut?: (node: ts.Node) => boolean): number {
  const hash = new TreeHash(leaveOut);
  for (const node of nodes) hash.add(node);
  return hash.value;
}
