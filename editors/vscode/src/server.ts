import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { commands, EventEmitter, window, type Uri } from "vscode";
import {
  CloseAction,
  ErrorAction,
  ExecuteCommandRequest,
  LanguageClient,
  RevealOutputChannelOn,
  State,
  type CloseHandlerResult,
  type StaticFeature,
} from "vscode-languageclient/node";
import { findBinary, pathSetting } from "./binary";
import { editMiddleware } from "./editRequests";
import { serverName, statusNotification, type Commands, type ModelStatus } from "./protocol";
import { documentSelector } from "./scope";
import { messageOf, plain } from "./text";

const crashLimit = 3;
const crashWindowMinutes = 3;

const pillarFeature: StaticFeature = {
  fillClientCapabilities(capabilities) {
    capabilities.experimental = {
      ...(capabilities.experimental as object | undefined),
      pillarStatus: true,
      pillarTexts: true,
      pillarSuggest: "editor.action.triggerSuggest",
    };
  },
  initialize: () => undefined,
  getState: () => ({ kind: "static" }),
  clear: () => undefined,
};

export type Health = "stopped" | "starting" | "running" | "failed";

/** The server's process and the connection to it. */
export class Server {
  readonly log = window.createOutputChannel("Kubernetes Pillar", { log: true });
  /** Commands in the server's lenses and fixes that the extension carries out itself, by their full name. */
  readonly interceptors = new Map<string, (...args: string[]) => Promise<void>>();
  health: Health = "stopped";

  private readonly healthEvents = new EventEmitter<Health>();
  private readonly statusEvents = new EventEmitter<ModelStatus>();
  readonly onHealth = this.healthEvents.event;
  readonly onStatus = this.statusEvents.event;

  /** Undefined until the server is first needed; it yields undefined if the server did not start. */
  private client?: Promise<LanguageClient | undefined>;
  private crashTimes: number[] = [];

  constructor(private readonly extensionPath: string) {}

  start(): Promise<LanguageClient | undefined> {
    return (this.client ??= this.launch());
  }

  async restart(): Promise<void> {
    this.crashTimes = [];
    this.client = this.stop().then(() => this.launch());
    await this.client;
  }

  async stop(): Promise<void> {
    const client = await this.client;
    if (client?.isRunning()) {
      await client.dispose().catch((error: unknown) => {
        this.log.warn(messageOf(error));
      });
    }
  }

  async execute<Name extends keyof Commands>(
    name: Name,
    subject: Uri,
    ...args: Commands[Name]["arguments"]
  ): Promise<Commands[Name]["result"]> {
    const client = await this.running();
    const params = { command: `${serverName}.${name}`, arguments: [subject.toString(), ...args] };
    return (await client.sendRequest(ExecuteCommandRequest.type, params)) as Commands[Name]["result"];
  }

  /** Asks the binary, without starting the server, whether a file or folder is its business. */
  async knows(path: string, beside: Uri[] = []): Promise<boolean> {
    const args = ["serve", "--locate", path, ...beside.flatMap((root) => ["--beside", root.fsPath])];
    const { stdout } = await promisify(execFile)(await findBinary(this.extensionPath), args);
    const isKnown = JSON.parse(stdout) !== null;
    if (!isKnown) {
      this.log.info(`${path} is in no model`);
    }
    return isKnown;
  }

  async running(): Promise<LanguageClient> {
    const client = await this.start();
    if (!client || this.health === "failed") {
      throw new Error('the server is not running; try "Pillar: Restart the Server"');
    }
    return client;
  }

  private async launch(): Promise<LanguageClient | undefined> {
    this.setHealth("starting");
    try {
      const client = this.newClient(await findBinary(this.extensionPath));
      await client.start();
      return client;
    } catch (error) {
      void this.fail(messageOf(error));
      return undefined;
    }
  }

  private newClient(command: string): LanguageClient {
    this.log.info(`Starting ${command}`);
    const client: LanguageClient = new LanguageClient("k8sPillar", "Kubernetes Pillar", { command, args: ["serve", "--stdio"] }, {
      documentSelector,
      diagnosticCollectionName: serverName,
      outputChannel: this.log,
      revealOutputChannelOn: RevealOutputChannelOn.Never,
      errorHandler: {
        error: () => ({ action: ErrorAction.Continue, handled: true }),
        closed: () => this.afterCrash(),
      },
      middleware: {
        ...editMiddleware(() => client),
        executeCommand: (name, args: string[], next): unknown => this.interceptors.get(name)?.(...args) ?? next(name, args),
      },
    });
    client.registerFeature(pillarFeature);
    client.onNotification(statusNotification, (status) => {
      this.statusEvents.fire(status);
    });
    client.onDidChangeState(({ newState }) => {
      if (newState === State.Running) {
        this.setHealth("running");
      }
    });
    return client;
  }

  private afterCrash(): CloseHandlerResult {
    const now = Date.now();
    this.crashTimes = [...this.crashTimes.filter((time) => now - time < crashWindowMinutes * 60_000), now];
    if (this.crashTimes.length < crashLimit) {
      this.setHealth("starting");
      return { action: CloseAction.Restart, handled: true };
    }
    void this.fail(
      `The ${serverName} server crashed ${crashLimit} times in ${crashWindowMinutes} minutes and stays off. Look for the cause in the log, then restart it.`,
    );
    return { action: CloseAction.DoNotRestart, handled: true };
  }

  private async fail(message: string): Promise<void> {
    this.setHealth("failed");
    this.log.error(message);
    const remedies: Record<string, () => unknown> = {
      "Open Settings": () => commands.executeCommand("workbench.action.openSettings", pathSetting),
      "Show Log": () => commands.executeCommand("k8sPillar.showLog"),
      Restart: () => this.restart(),
    };
    const choice = await window.showErrorMessage(plain(message), ...Object.keys(remedies));
    await remedies[choice ?? ""]?.();
  }

  private setHealth(health: Health): void {
    this.health = health;
    this.healthEvents.fire(health);
  }
}
