import * as vscode from "vscode";
import type { Range } from "vscode-languageclient/node";
import type { Server } from "./server";
import { asText } from "./text";

interface Passage {
  range: Range;
  opening: string;
  paragraphs: number;
}

type Scope = vscode.QuickPickItem & { passage: Passage };

/** The selection, or else the writer's choice of the nearest paragraph or the whole essay. */
async function chooseScope(
  server: Server,
  { document, selection }: vscode.TextEditor,
): Promise<Scope | undefined> {
  const passageAt = ({ start, end }: vscode.Range): Promise<Passage | undefined> => {
    const [from, to] = [start, end].map(({ line, character }) => ({ line, character }));
    return server.execute("tsunagari.passage", document, { range: { start: from, end: to } });
  };
  const near = await passageAt(selection);
  const whole = near && (await passageAt(new vscode.Range(0, 0, document.lineCount, 0)));
  if (!near || !whole) {
    return undefined;
  }
  const essay = { label: vscode.l10n.t("The whole essay"), passage: whole };
  const label = selection.isEmpty ? vscode.l10n.t("This paragraph") : vscode.l10n.t("The selection");
  const part = { label, description: asText(near.opening), passage: near };
  if (!selection.isEmpty) {
    return part;
  }
  return whole.paragraphs === 1
    ? essay
    : vscode.window.showQuickPick<Scope>([part, essay], { title: vscode.l10n.t("Divide which text?") });
}

export async function proposeParagraphs(server: Server, editor: vscode.TextEditor): Promise<void> {
  const scope = await chooseScope(server, editor);
  if (!scope) {
    return;
  }
  const { range, paragraphs } = scope.passage;
  const digits = (value: string): string => value.normalize("NFKC").trim();
  const isValid = (value: string): boolean =>
    value === "" || (/^\d{1,4}$/.test(value) && Number(value) > paragraphs);
  const answer = await vscode.window.showInputBox({
    title: scope.label,
    prompt: vscode.l10n.t("How many paragraphs should it become? It is {0} now.", paragraphs),
    placeHolder: vscode.l10n.t("Leave empty to let Tsunagari choose"),
    validateInput: (value) =>
      isValid(digits(value)) ? undefined : vscode.l10n.t("Enter a whole number above {0}.", paragraphs),
  });
  if (answer !== undefined) {
    await server.execute("tsunagari.divide", editor.document, {
      range,
      count: Number(digits(answer)) || undefined,
    });
  }
}
