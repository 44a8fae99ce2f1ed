import * as vscode from "vscode";
import { FlowMap } from "./flowMap";
import { proposeParagraphs } from "./paragraphs";
import { showDismissed, showReview } from "./places";
import { Server } from "./server";
import { createStatusItem } from "./status";
import { type Step, Tour } from "./tour";
import { offerWrapping } from "./wrapping";

let running: Server | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const server = new Server(context);
  running = server;
  const map = new FlowMap(server, vscode.Uri.joinPath(context.extensionUri, "media", "webview.js"));
  const tour = new Tour(context, server, map);

  const onEssay = (command: string, run: (editor: vscode.TextEditor) => unknown): vscode.Disposable =>
    vscode.commands.registerCommand(command, () => {
      const editor = vscode.window.activeTextEditor;
      return editor && server.serves(editor.document)
        ? run(editor)
        : vscode.window.showInformationMessage(vscode.l10n.t("Open an essay first."));
    });

  context.subscriptions.push(
    server,
    map,
    createStatusItem(server),
    offerWrapping(server, context.globalState),
    vscode.commands.registerCommand("tsunagari.restart", () => server.restart()),
    onEssay("tsunagari.proposeParagraphs", (editor) => proposeParagraphs(server, editor)),
    onEssay("tsunagari.showReview", (editor) => showReview(server, editor)),
    onEssay("tsunagari.showDismissed", (editor) => showDismissed(server, editor)),
    vscode.commands.registerCommand("tsunagari.showFlowMap", () => map.show()),
    vscode.commands.registerCommand("tsunagari.startTour", () => tour.start()),
    ...(["warning", "lens", "review", "map"] satisfies Step[]).map((step) =>
      vscode.commands.registerCommand(`tsunagari.tour.${step}`, () => tour.show(step)),
    ),
    vscode.workspace.onDidChangeConfiguration(async (event) => {
      if (event.affectsConfiguration("tsunagari.serverPath")) {
        await server.restart();
      } else if (event.affectsConfiguration("tsunagari")) {
        await server.sendSettings();
      }
    }),
  );
  await server.restart();
  if (server.state === "running") {
    void tour.offerOnce();
  }
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}
