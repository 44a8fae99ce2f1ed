import * as vscode from "vscode";
import {
  CloseAction,
  type DocumentFilter,
  ErrorAction,
  ExecuteCommandRequest,
  type InitializeParams,
  LanguageClient,
  RevealOutputChannelOn,
} from "vscode-languageclient/node";
import { SteadyHints } from "./hints";

export type State = "starting" | "running" | "stopped";

/** What the server last said of a document. */
export interface Status {
  version: number;
  /** Null if the document could not be checked. */
  advice: number | null;
  reading: boolean;
}

class Client extends LanguageClient {
  protected override fillInitializeParams(params: InitializeParams): void {
    super.fillInitializeParams(params);
    params.capabilities.experimental = { tsunagariStatus: true };
  }

  /** The client's own notices name no remedy, so `Server` shows its own. */
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }
}

export function findingsIn(document: vscode.TextDocument): vscode.Diagnostic[] {
  return vscode.languages.getDiagnostics(document.uri).filter((found) => found.source === "tsunagari");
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
  private statuses = new WeakMap<vscode.TextDocument, Status>();
  private readonly hints = new SteadyHints();
  private readonly changed = new vscode.EventEmitter<vscode.TextDocument | undefined>();
  /** Fires with the document whose status changed, or with none when the server's state did. */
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

  statusOf(document: vscode.TextDocument): Status | undefined {
    return this.statuses.get(document);
  }

  /** Whether the server has said all that it will of the text as it is now. */
  hasSettled(document: vscode.TextDocument): boolean {
    const status = this.statusOf(document);
    return status?.version === document.version && !status.reading;
  }

  async restart(): Promise<void> {
    await this.stop();
    const command = this.binary();
    const client = new Client(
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
          provideInlayHints: (document, range, token, next) =>
            this.hints.provide(document, token, async () => next(document, range, token)),
        },
      },
    );
    client.onNotification("tsunagari/status", (status: Status & { uri: string }) => {
      const document = vscode.workspace.textDocuments.find(
        (open) => client.code2ProtocolConverter.asUri(open.uri) === status.uri,
      );
      if (document) {
        this.statuses.set(document, status);
        this.changed.fire(document);
      }
    });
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

  /** Gives nothing if the command fails, and the server then says why. */
  async execute<T>(
    command: string,
    document: vscode.TextDocument,
    argument: object = {},
  ): Promise<T | undefined> {
    if (this.state !== "running" || !this.client) {
      return undefined;
    }
    const uri = this.client.code2ProtocolConverter.asUri(document.uri);
    const params = { command, arguments: [{ uri, ...argument }] };
    return (await this.client.sendRequest(ExecuteCommandRequest.type, params)) ?? undefined;
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    this.statuses = new WeakMap();
    this.enter("stopped");
    // A client that never started, or has died, has nothing to stop and says so by rejecting.
    await client?.dispose().catch(() => undefined);
  }

  dispose(): void {
    this.changed.dispose();
    this.hints.dispose();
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
    this.changed.fire(undefined);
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
