import * as vscode from "vscode";
import { findingsIn, type Server } from "./server";

const DECLINED = "wrappingDeclined";
/** About the width of an editor, in UTF-8 bytes: 150 letters, or 50 Japanese characters. */
const LONG_LINE_BYTES = 150;

/** Offers, once for each language, to wrap lines where what Tsunagari has to say may be off the screen. */
export function offerWrapping(server: Server, memory: vscode.Memento): vscode.Disposable {
  const offered = new Set<string>();
  return server.onDidChange(async (document) => {
    if (
      !document ||
      document !== vscode.window.activeTextEditor?.document ||
      offered.has(document.languageId)
    ) {
      return;
    }
    const settings = vscode.workspace.getConfiguration("editor", document);
    const hasRemarks = findingsIn(document).length > 0 || Boolean(server.statusOf(document)?.advice);
    const isLong = (line: string): boolean => Buffer.byteLength(line) > LONG_LINE_BYTES;
    if (
      memory.get(DECLINED) ||
      settings.get("wordWrap") !== "off" ||
      !hasRemarks ||
      !document.getText().split("\n").some(isLong)
    ) {
      return;
    }
    offered.add(document.languageId);
    const [wrap, never] = [vscode.l10n.t("Wrap Lines"), vscode.l10n.t("Don't Ask Again")];
    const question = vscode.l10n.t(
      "Long lines run off the screen, and findings with them. Wrap lines in this kind of file?",
    );
    const choice = await vscode.window.showInformationMessage(question, wrap, never);
    if (choice === wrap) {
      await settings.update("wordWrap", "on", vscode.ConfigurationTarget.Global, true);
    } else if (choice === never) {
      await memory.update(DECLINED, true);
    }
  });
}
