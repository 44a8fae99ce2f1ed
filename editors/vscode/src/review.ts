import * as vscode from "vscode";
import type { Range } from "vscode-languageclient/node";
import type { Server } from "./server";

interface Place {
  range: Range;
  message: string;
  excerpt: string;
}

/** A list would draw `$(name)` in the writer's text as an icon. */
const asText = (text: string): string => text.replaceAll("$(", "\\$(");

/** Lists the places most worth rereading. The server also marks them in the text. */
export async function showReview(server: Server, editor: vscode.TextEditor): Promise<void> {
  const places = (await server.execute("tsunagari.review", editor.document)) as Place[] | null | undefined;
  if (!places?.length) {
    return;
  }
  const items = places.map(({ range, message, excerpt }) => ({
    label: asText(message),
    detail: asText(excerpt),
    range: new vscode.Range(range.start.line, range.start.character, range.end.line, range.end.character),
  }));
  const chosen = await vscode.window.showQuickPick(items, { title: vscode.l10n.t("Places to reread") });
  if (chosen) {
    editor.selection = new vscode.Selection(chosen.range.start, chosen.range.end);
    editor.revealRange(chosen.range, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
  }
}
