import * as vscode from 'vscode';

/** The `faultline.*` settings, which package.json describes and gives defaults. */
interface Settings {
  provider: string;
  model: string;
  'predict.sendContext': boolean;
  'predict.riskiestFiles': number;
  'marks.enabled': boolean;
  'marks.threshold': number;
  'codeLens.enabled': boolean;
  'findings.enabled': boolean;
}

/** VS Code hands over whatever was typed into settings.json. A value of the wrong type counts as not set. */
export function setting<Key extends keyof Settings>(key: Key, scope?: vscode.Uri): Settings[Key] {
  const configuration = vscode.workspace.getConfiguration('faultline', scope);
  const value = configuration.get(key);
  const initial = configuration.inspect(key)?.defaultValue;
  return (typeof value === typeof initial ? value : initial) as Settings[Key];
}

export async function saveSetting<Key extends keyof Settings>(key: Key, value: Settings[Key]): Promise<void> {
  await vscode.workspace.getConfiguration('faultline').update(key, value, vscode.ConfigurationTarget.Global);
}

export function onDidChangeSettings(listener: () => void): vscode.Disposable {
  return vscode.workspace.onDidChangeConfiguration((event) => event.affectsConfiguration('faultline') && listener());
}
