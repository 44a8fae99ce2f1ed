import * as vscode from "vscode";
import { FlowMap } from "./flowMap";
import { showReview } from "./review";
import { Server } from "./server";
import { createStatusItem } from "./status";

let running: Server | undefined;

async function proposeParagraphs(server: Server, editor: vscode.TextEditor): Promise<void> {
  const answer = await vscode.window.showInputBox({
    prompt: vscode.l10n.t("How many paragraphs? Leave empty to let Tsunagari choose."),
    validateInput: (value) =>
      /^\d{0,4}$/.test(value.normalize("NFKC").trim()) ? undefined : vscode.l10n.t("Enter a whole number."),
  });
  if (answer !== undefined) {
    const [start, end] = [editor.selection.start, editor.selection.end].map(({ line, character }) => ({
      line,
      character,
    }));
    const count = Number(answer.normalize("NFKC")) || undefined;
    await server.execute("tsunagari.divide", editor.document, { range: { start, end }, count });
  }
}

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const server = new Server(context);
  running = server;
  const maps = new Map<vscode.TextDocument, FlowMap>();
  const script = vscode.Uri.joinPath(context.extensionUri, "media", "webview.js");

  const onEssay = (command: string, run: (editor: vscode.TextEditor) => unknown): vscode.Disposable =>
    vscode.commands.registerCommand(command, () => {
      const editor = vscode.window.activeTextEditor;
      return editor && server.serves(editor.document)
        ? run(editor)
        : vscode.window.showInformationMessage(vscode.l10n.t("Open an essay first."));
    });

  context.subscriptions.push(
    server,
    createStatusItem(server),
    vscode.commands.registerCommand("tsunagari.restart", () => server.restart()),
    onEssay("tsunagari.proposeParagraphs", (editor) => proposeParagraphs(server, editor)),
    onEssay("tsunagari.showReview", (editor) => showReview(server, editor)),
    onEssay("tsunagari.showFlowMap", ({ document }) => {
      const map = maps.get(document) ?? new FlowMap(server, document, script, () => maps.delete(document));
      maps.set(document, map);
      map.reveal();
    }),
    vscode.workspace.onDidChangeConfiguration(async (event) => {
      if (event.affectsConfiguration("tsunagari.serverPath")) {
        await server.restart();
      } else if (event.affectsConfiguration("tsunagari")) {
        await server.sendSettings();
      }
    }),
  );
  await server.restart();
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}
