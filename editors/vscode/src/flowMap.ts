import { randomUUID } from "node:crypto";
import * as path from "node:path";
import * as vscode from "vscode";
import type { Server } from "./server";

/** Redrawing the page on every key would only make it flicker. */
const REDRAW_DELAY_MS = 200;

/** The server's flow map of one document, beside its editor. */
export class FlowMap {
  private readonly panel: vscode.WebviewPanel;
  private timer: NodeJS.Timeout | undefined;
  private loaded = false;
  private closed = false;

  constructor(
    private readonly server: Server,
    private readonly document: vscode.TextDocument,
    private readonly script: vscode.Uri,
    onClose: () => void,
  ) {
    const title = vscode.l10n.t("Flow: {0}", path.basename(document.fileName));
    this.panel = vscode.window.createWebviewPanel(
      "tsunagari.flowMap",
      title,
      { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true },
      {
        enableScripts: true,
        enableForms: false,
        retainContextWhenHidden: true,
        localResourceRoots: [vscode.Uri.joinPath(script, "..")],
      },
    );
    const listeners = vscode.Disposable.from(
      vscode.workspace.onDidChangeTextDocument((event) => event.document === document && this.redrawSoon()),
      vscode.workspace.onDidCloseTextDocument((closed) => closed === document && this.panel.dispose()),
      server.onDidChange(() => this.redrawSoon()),
      this.panel.webview.onDidReceiveMessage((place: Place) => this.jumpTo(place)),
    );
    this.panel.onDidDispose(() => {
      this.closed = true;
      clearTimeout(this.timer);
      listeners.dispose();
      onClose();
    });
    void this.redraw();
  }

  reveal(): void {
    this.panel.reveal(undefined, true);
  }

  private redrawSoon(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => void this.redraw(), REDRAW_DELAY_MS);
  }

  private async redraw(): Promise<void> {
    const html = await this.server.execute("tsunagari.flowMap", this.document);
    if (typeof html !== "string" || this.closed) {
      return;
    }
    if (this.loaded) {
      await this.panel.webview.postMessage(html);
      return;
    }
    this.loaded = true;
    const nonce = randomUUID();
    const script = `<script defer nonce="${nonce}" src="${this.panel.webview.asWebviewUri(this.script)}"></script>`;
    this.panel.webview.html = html
      .replace("default-src 'none';", `$& script-src 'nonce-${nonce}';`)
      .replace("</head>", (end) => script + end);
  }

  private async jumpTo({ line, column }: Place): Promise<void> {
    const viewColumn = vscode.window.visibleTextEditors.find(
      (editor) => editor.document === this.document,
    )?.viewColumn;
    const selection = new vscode.Range(line, column, line, column);
    await vscode.window.showTextDocument(this.document, {
      viewColumn: viewColumn ?? vscode.ViewColumn.One,
      selection,
    });
  }
}

export interface Place {
  line: number;
  column: number;
}
