import * as vscode from "vscode";
import {
  CloseAction,
  type DocumentFilter,
  ErrorAction,
  ExecuteCommandRequest,
  LanguageClient,
  RevealOutputChannelOn,
} from "vscode-languageclient/node";

export type State = "starting" | "running" | "stopped";

/** The client's own notices name no remedy, so `Server` shows its own. */
class QuietClient extends LanguageClient {
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }
}

function serverSettings(): object {
  const { serverPath: _, ...settings } = vscode.workspace
    .getConfiguration()
    .get<Record<string, unknown>>("tsunagari", {});
  return settings;
}

/** One client for the window, because VS Code registers a server's commands globally. */
export class Server implements vscode.Disposable {
  state: State = "stopped";
  readonly adviceCounts = new WeakMap<vscode.TextDocument, number>();
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private readonly output = vscode.window.createOutputChannel("Tsunagari", { log: true });
  private readonly selector: { scheme: string; language: string }[];
  private client: LanguageClient | undefined;

  constructor(private readonly context: vscode.ExtensionContext) {
    const events: string[] = context.extension.packageJSON.activationEvents;
    const languages = events
      .filter((event) => event.startsWith("onLanguage:"))
      .map((event) => event.replace("onLanguage:", ""));
    // Other schemes are copies, such as git's, whose findings would appear twice.
    this.selector = ["file", "untitled"].flatMap((scheme) =>
      languages.map((language) => ({ scheme, language })),
    );
  }

  serves(document: vscode.TextDocument): boolean {
    return vscode.languages.match(this.selector, document) > 0;
  }

  async restart(): Promise<void> {
    await this.stop();
    const command = this.binary();
    const client = new QuietClient(
      "tsunagari",
      "Tsunagari",
      { command, args: ["serve"] },
      {
        documentSelector: this.selector satisfies DocumentFilter[],
        outputChannel: this.output,
        revealOutputChannelOn: RevealOutputChannelOn.Never,
        initializationOptions: serverSettings(),
        initializationFailedHandler: () => false,
        errorHandler: {
          error: () => ({ action: ErrorAction.Continue, handled: true }),
          closed: () => {
            if (this.state === "running") {
              void this.fail(
                vscode.l10n.t(
                  "Tsunagari stopped unexpectedly. Your text is unaffected. Restart it to go on checking.",
                ),
              );
            }
            return { action: CloseAction.DoNotRestart, handled: true };
          },
        },
        middleware: {
          workspace: { configuration: () => [serverSettings()] },
          provideCodeLenses: async (document, token, next) => {
            const lenses = await next(document, token);
            this.adviceCounts.set(document, lenses?.length ?? 0);
            this.changed.fire();
            return lenses;
          },
        },
      },
    );
    this.client = client;
    this.enter("starting");
    try {
      await client.start();
      this.enter("running");
    } catch {
      void this.fail(
        vscode.l10n.t(
          "Tsunagari could not start {0}. Correct or clear the setting tsunagari.serverPath, or install the extension built for this platform.",
          command,
        ),
      );
    }
  }

  async sendSettings(): Promise<void> {
    if (this.state === "running") {
      await this.client?.sendNotification("workspace/didChangeConfiguration", {
        settings: { tsunagari: serverSettings() },
      });
    }
  }

  async execute(command: string, document: vscode.TextDocument, argument: object = {}): Promise<unknown> {
    if (this.state !== "running" || !this.client) {
      return undefined;
    }
    const uri = this.client.code2ProtocolConverter.asUri(document.uri);
    return this.client.sendRequest(ExecuteCommandRequest.type, {
      command,
      arguments: [{ uri, ...argument }],
    });
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    this.enter("stopped");
    // A client that never started, or has died, has nothing to stop and says so by rejecting.
    await client?.dispose().catch(() => undefined);
  }

  dispose(): void {
    this.changed.dispose();
    this.output.dispose();
  }

  private binary(): string {
    const bundled = this.context.asAbsolutePath(
      process.platform === "win32" ? "bin/tsunagari.exe" : "bin/tsunagari",
    );
    return vscode.workspace.getConfiguration("tsunagari").get<string>("serverPath") || bundled;
  }

  private enter(state: State): void {
    this.state = state;
    this.changed.fire();
  }

  private async fail(message: string): Promise<void> {
    this.enter("stopped");
    const [restart, settings] = [vscode.l10n.t("Restart"), vscode.l10n.t("Open Settings")];
    const choice = await vscode.window.showErrorMessage(message, restart, settings);
    if (choice === restart) {
      await this.restart();
    } else if (choice === settings) {
      await vscode.commands.executeCommand("workbench.action.openSettings", "tsunagari.serverPath");
    }
  }
}
