import { setTimeout as sleep } from "node:timers/promises";
import * as vscode from "vscode";

/** A little longer than the 800 ms after an edit in which VS Code shortens hints. */
const REST_MS = 850;

type Hints = vscode.InlayHint[] | null | undefined;

/**
 * Just after an edit, VS Code turns the last character of each hint left of the caret into "…", and a ¶ has
 * no other. So such an answer waits until typing rests. Meanwhile the marks on show move with the text.
 */
export class SteadyHints implements vscode.Disposable {
  private readonly lastEdits = new WeakMap<vscode.TextDocument, { time: number; ends: vscode.Position[] }>();
  private readonly listener = vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
    if (contentChanges.length > 0) {
      const ends = contentChanges.map(({ rangeOffset, text }) =>
        document.positionAt(rangeOffset + text.length),
      );
      this.lastEdits.set(document, { time: Date.now(), ends });
    }
  });

  async provide(
    document: vscode.TextDocument,
    token: vscode.CancellationToken,
    ask: () => Promise<Hints>,
  ): Promise<Hints> {
    while (!token.isCancellationRequested) {
      const { version } = document;
      const hints = await ask();
      const wait = this.timeToHold(document, hints ?? []);
      if (wait > 0) {
        await sleep(wait);
      }
      if (document.version === version) {
        return hints;
      }
    }
    return undefined;
  }

  dispose(): void {
    this.listener.dispose();
  }

  private timeToHold(document: vscode.TextDocument, hints: vscode.InlayHint[]): number {
    const { time = 0, ends = [] } = this.lastEdits.get(document) ?? {};
    const editors = vscode.window.visibleTextEditors.filter((editor) => editor.document === document);
    const carets = [...ends, ...editors.map((editor) => editor.selection.active)];
    const isLeftOfACaret = ({ position }: vscode.InlayHint): boolean =>
      carets.some((caret) => caret.line === position.line && position.isBeforeOrEqual(caret));
    return hints.some(isLeftOfACaret) ? time + REST_MS - Date.now() : 0;
  }
}
