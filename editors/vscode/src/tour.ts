// The walkthrough's buttons. Each opens a sample beside it, and shows one thing there.
import * as vscode from "vscode";
import english from "../../essays/bicycles.md" with { type: "text" };
import japanese from "../../essays/library.md" with { type: "text" };
import type { FlowMap } from "./flowMap";
import { showReview } from "./places";
import { findingsIn, type Server } from "./server";

const OFFERED = "tourOffered";

export type Step = "warning" | "lens" | "review" | "map";

export class Tour {
  private sample: vscode.TextDocument | undefined;

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly server: Server,
    private readonly map: FlowMap,
  ) {}

  /** Asks first, since the writer has just opened something of their own. */
  async offerOnce(): Promise<void> {
    if (!this.context.globalState.get(OFFERED)) {
      await this.context.globalState.update(OFFERED, true);
      const question = vscode.l10n.t(
        "Tsunagari is checking how your writing hangs together. See what it does, on a sample?",
      );
      if (await vscode.window.showInformationMessage(question, vscode.l10n.t("Take the Tour"))) {
        await this.start();
      }
    }
  }

  async start(): Promise<void> {
    const openWalkthrough = async (): Promise<void> => {
      await vscode.commands.executeCommand("workbench.action.focusFirstEditorGroup");
      await vscode.commands.executeCommand(
        "workbench.action.openWalkthrough",
        `${this.context.extension.id}#tour`,
      );
    };
    await openWalkthrough();
    await this.openSample();
    // A newly installed VS Code shows its own walkthrough the first time, before it has read ours.
    await openWalkthrough();
  }

  async show(step: Step): Promise<void> {
    const editor = await this.openSample();
    await this.untilSettled(editor.document);
    const goTo = (position: vscode.Position | undefined): void => {
      if (position) {
        editor.selection = new vscode.Selection(position, position);
        editor.revealRange(editor.selection, vscode.TextEditorRevealType.InCenter);
      }
    };
    // Older versions lack this command.
    await vscode.commands.executeCommand("editor.action.hideHover").then(undefined, () => undefined);
    if (step === "warning") {
      const findings = findingsIn(editor.document);
      goTo((findings.find(({ code }) => code === "off-topic") ?? findings[0])?.range.start);
      await vscode.commands.executeCommand("editor.action.showHover");
    } else if (step === "lens") {
      const lenses = await vscode.commands.executeCommand<vscode.CodeLens[]>(
        "vscode.executeCodeLensProvider",
        editor.document.uri,
      );
      goTo(lenses.at(-1)?.range.start);
    } else if (step === "review") {
      await showReview(this.server, editor);
    } else {
      this.map.show(vscode.ViewColumn.One);
    }
  }

  private async openSample(): Promise<vscode.TextEditor> {
    if (this.sample && !this.sample.isClosed) {
      return vscode.window.showTextDocument(this.sample, vscode.ViewColumn.Two);
    }
    // One that starts with text in it would also get a tab in the active group.
    this.sample = await vscode.workspace.openTextDocument({ language: "markdown" });
    const editor = await vscode.window.showTextDocument(this.sample, vscode.ViewColumn.Two);
    const text = vscode.env.language.startsWith("ja") ? japanese : english;
    await editor.edit((edit) => edit.insert(new vscode.Position(0, 0), text));
    return editor;
  }

  private untilSettled(document: vscode.TextDocument): Promise<void> {
    return new Promise((resolve) => {
      const look = (): void => {
        if (this.server.hasSettled(document) || this.server.state === "stopped" || document.isClosed) {
          listener.dispose();
          resolve();
        }
      };
      const listener = this.server.onDidChange(look);
      look();
    });
  }
}
