// Lists of sentences: the places to reread, and the dismissed findings.
import * as vscode from "vscode";
import type { Range } from "vscode-languageclient/node";
import type { Server } from "./server";
import { asText } from "./text";

interface Place {
  range: Range;
  rule: string;
  message: string;
  excerpt: string;
}

type Item = vscode.QuickPickItem & { place: Place };

const item = (place: Place): Item => ({ label: asText(place.message), detail: asText(place.excerpt), place });

function rangeOf({ place: { range } }: Item): vscode.Range {
  return new vscode.Range(range.start.line, range.start.character, range.end.line, range.end.character);
}

/** The text scrolls along with the list. */
function revealIn(editor: vscode.TextEditor): (active: Item) => void {
  return (active) =>
    editor.revealRange(rangeOf(active), vscode.TextEditorRevealType.InCenterIfOutsideViewport);
}

/** Lists the places most worth rereading. The server also marks them in the text. */
export async function showReview(server: Server, editor: vscode.TextEditor): Promise<void> {
  const places = await server.execute<Place[]>("tsunagari.review", editor.document);
  if (!places?.length) {
    return;
  }
  const options = { title: vscode.l10n.t("Places to reread"), onDidSelectItem: revealIn(editor) };
  const chosen = await vscode.window.showQuickPick(places.map(item), options);
  if (chosen) {
    editor.selection = new vscode.Selection(rangeOf(chosen).start, rangeOf(chosen).end);
    revealIn(editor)(chosen);
  }
}

export async function showDismissed(server: Server, editor: vscode.TextEditor): Promise<void> {
  const places = await server.execute<Place[]>("tsunagari.dismissed", editor.document);
  if (places?.length === 0) {
    void vscode.window.showInformationMessage(vscode.l10n.t("Nothing has been dismissed in this essay."));
  }
  if (!places?.length) {
    return;
  }
  const chosen = await vscode.window.showQuickPick(places.map(item), {
    title: vscode.l10n.t("Dismissed findings"),
    placeHolder: vscode.l10n.t("Choose one to undo its dismissal"),
    matchOnDetail: true,
    onDidSelectItem: revealIn(editor),
  });
  if (chosen) {
    const { rule, excerpt } = chosen.place;
    await server.execute("tsunagari.dismiss", editor.document, { rule, sentence: excerpt, dismissed: false });
  }
}
