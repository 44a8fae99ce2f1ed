import { randomUUID } from "node:crypto";
import * as path from "node:path";
import * as vscode from "vscode";
import type { Server } from "./server";

const VIEW_TYPE = "tsunagari.flowMap";
/** Redrawing the page on every key would only make it flicker. */
const REDRAW_DELAY_MS = 200;
const BLANK_PAGE = `<!DOCTYPE html><html><head><meta http-equiv="Content-Security-Policy" content="default-src 'none';"></head><body></body></html>`;

/** To the page: its new content, and a notice for as long as that is out of date. */
export interface Update {
  html?: string;
  notice?: string;
}

/** From the page. */
export type Signal = "ready" | { line: number; column: number };

/** The server's flow map of the active essay, in one panel. */
export class FlowMap implements vscode.Disposable {
  private panel: vscode.WebviewPanel | undefined;
  private document: vscode.TextDocument | undefined;
  private drawn: { html: string; version: number } | undefined;
  private timer: NodeJS.Timeout | undefined;
  private readonly listeners: vscode.Disposable;

  constructor(
    private readonly server: Server,
    private readonly script: vscode.Uri,
  ) {
    const follow = (): void => this.follow();
    this.listeners = vscode.Disposable.from(
      vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, {
        deserializeWebviewPanel: async (panel) => this.adopt(panel),
      }),
      vscode.window.onDidChangeActiveTextEditor(follow),
      vscode.window.onDidChangeVisibleTextEditors(follow),
      vscode.workspace.onDidOpenTextDocument(follow),
      vscode.workspace.onDidCloseTextDocument(follow),
      vscode.workspace.onDidChangeTextDocument(({ document }) => document === this.document && this.post()),
      server.onDidChange((document) => (!document || document === this.document) && this.redrawSoon()),
    );
  }

  show(viewColumn = vscode.ViewColumn.Beside): void {
    if (this.panel) {
      this.panel.reveal(undefined, true);
    } else {
      const place = { viewColumn, preserveFocus: true };
      this.adopt(vscode.window.createWebviewPanel(VIEW_TYPE, "", place, { retainContextWhenHidden: true }));
    }
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.listeners.dispose();
  }

  private adopt(panel: vscode.WebviewPanel): void {
    this.panel?.dispose();
    this.panel = panel;
    const localResourceRoots = [vscode.Uri.joinPath(this.script, "..")];
    panel.webview.options = { enableScripts: true, enableForms: false, localResourceRoots };
    panel.webview.onDidReceiveMessage((signal: Signal) =>
      signal === "ready" ? this.post(this.drawn?.html) : this.jumpTo(signal.line, signal.column),
    );
    panel.onDidDispose(() => {
      [this.panel, this.document, this.drawn] = [undefined, undefined, undefined];
    });
    this.turnTo(this.essay());
  }

  /** The active essay. While something else is active, the last one, or any that can be seen. */
  private essay(): vscode.TextDocument | undefined {
    const { activeTextEditor, visibleTextEditors } = vscode.window;
    const candidates = [
      activeTextEditor?.document,
      this.document,
      ...visibleTextEditors.map((editor) => editor.document),
    ];
    return candidates.find((document) => document && !document.isClosed && this.server.serves(document));
  }

  private follow(): void {
    if (this.panel && this.essay() !== this.document) {
      this.turnTo(this.essay());
    }
  }

  private turnTo(document: vscode.TextDocument | undefined): void {
    [this.document, this.drawn] = [document, undefined];
    if (this.panel) {
      this.panel.title = document
        ? vscode.l10n.t("Flow: {0}", path.basename(document.fileName))
        : vscode.l10n.t("Flow");
    }
    this.load(BLANK_PAGE);
    this.redrawSoon();
  }

  private load(html: string): void {
    if (this.panel) {
      const nonce = randomUUID();
      const script = `<script defer nonce="${nonce}" src="${this.panel.webview.asWebviewUri(this.script)}"></script>`;
      this.panel.webview.html = html
        .replace("default-src 'none';", `$& script-src 'nonce-${nonce}';`)
        .replace("</head>", (end) => script + end);
    }
  }

  private notice(): string | undefined {
    if (!this.document) {
      return vscode.l10n.t("Open an essay to see its flow.");
    }
    if (this.server.state === "stopped" || this.server.statusOf(this.document)?.advice === null) {
      return vscode.l10n.t("Out of date: the essay is not being checked.");
    }
    return this.drawn?.version === this.document.version ? undefined : vscode.l10n.t("Updating…");
  }

  private post(html?: string): void {
    void this.panel?.webview.postMessage({ html, notice: this.notice() } satisfies Update);
  }

  private redrawSoon(): void {
    this.post();
    clearTimeout(this.timer);
    this.timer = setTimeout(() => void this.redraw(), this.drawn ? REDRAW_DELAY_MS : 0);
  }

  private async redraw(): Promise<void> {
    const { document, server } = this;
    if (!document || !server.hasSettled(document) || server.statusOf(document)?.advice === null) {
      return;
    }
    const { version } = document;
    const html = await server.execute<string>("tsunagari.flowMap", document);
    if (!html || document !== this.document) {
      return;
    }
    const isFirst = !this.drawn;
    this.drawn = { html, version };
    if (isFirst) {
      this.load(html);
    } else {
      this.post(html);
    }
  }

  private async jumpTo(line: number, column: number): Promise<void> {
    if (this.document) {
      const shown = vscode.window.visibleTextEditors.find((editor) => editor.document === this.document);
      const elsewhere =
        this.panel?.viewColumn === vscode.ViewColumn.One ? vscode.ViewColumn.Two : vscode.ViewColumn.One;
      const selection = new vscode.Range(line, column, line, column);
      await vscode.window.showTextDocument(this.document, {
        viewColumn: shown?.viewColumn ?? elsewhere,
        selection,
      });
    }
  }
}
