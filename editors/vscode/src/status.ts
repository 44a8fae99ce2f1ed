import * as vscode from "vscode";
import { findingsIn, type Server } from "./server";

/** Shows the server's state, and the counts for the essay being edited. */
export function createStatusItem(server: Server): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("tsunagari.status", vscode.StatusBarAlignment.Right);
  item.name = "Tsunagari";

  const update = (): void => {
    const document = vscode.window.activeTextEditor?.document;
    if (!document || !server.serves(document)) {
      item.hide();
      return;
    }
    const status = server.statusOf(document);
    const [findings, advice] = [findingsIn(document).length, status?.advice ?? 0];
    const isReading = status?.reading ?? true;
    const counts = vscode.l10n.t(
      "Findings: {0}. Paragraph advice: {1}. Click for the flow map.",
      findings,
      advice,
    );
    [item.text, item.tooltip] = {
      starting: ["$(loading~spin) Tsunagari", vscode.l10n.t("Starting")] as const,
      stopped: ["$(warning) Tsunagari", vscode.l10n.t("Stopped. Click to restart.")] as const,
      running: [
        // One icon takes the other's place, so the bar does not shift at each pause in typing.
        `Tsunagari $(${isReading ? "loading~spin" : "info"}) ${findings} ¶ ${advice}`,
        isReading ? `${vscode.l10n.t("Reading closely…")} ${counts}` : counts,
      ] as const,
    }[server.state];
    item.command = server.state === "stopped" ? "tsunagari.restart" : "tsunagari.showFlowMap";
    item.show();
  };

  update();
  return vscode.Disposable.from(
    item,
    server.onDidChange(update),
    vscode.languages.onDidChangeDiagnostics(update),
    vscode.window.onDidChangeActiveTextEditor(update),
  );
}
