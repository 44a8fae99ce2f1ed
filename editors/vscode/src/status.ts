import * as vscode from "vscode";
import type { Server } from "./server";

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
    const findings = vscode.languages
      .getDiagnostics(document.uri)
      .filter((found) => found.source === "tsunagari").length;
    const advice = server.adviceCounts.get(document) ?? 0;
    [item.text, item.tooltip] = {
      starting: ["$(loading~spin) Tsunagari", vscode.l10n.t("Starting")] as const,
      stopped: ["$(warning) Tsunagari", vscode.l10n.t("Stopped. Click to restart.")] as const,
      running: [
        `Tsunagari $(info) ${findings} ¶ ${advice}`,
        vscode.l10n.t("Findings: {0}. Paragraph advice: {1}. Click for the flow map.", findings, advice),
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
