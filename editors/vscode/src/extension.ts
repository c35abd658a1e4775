import { commands, Uri, window, workspace, type ExtensionContext, type TextDocument } from "vscode";
import type { CodeAction } from "vscode-languageclient/node";
import { pathSetting } from "./binary";
import { runAction, runActionCommand } from "./editRequests";
import { Migration } from "./migration";
import { Models } from "./models";
import { pinNode } from "./nodePicker";
import { PillarView } from "./pillarView";
import { serverName } from "./protocol";
import { isInModel, mayBePillar } from "./scope";
import { Server } from "./server";
import { showStatusBar } from "./statusBar";
import { summaryScheme, SummaryView } from "./summaryView";
import { messageOf, plain } from "./text";
import { migrationScheme, pillarScheme } from "./views";

let activeServer: Server | undefined;

export function activate(context: ExtensionContext): void {
  const server = (activeServer = new Server(context.extensionPath));
  const models = new Models(server);
  const pillar = new PillarView(server);
  const migration = new Migration(server);
  const summary = new SummaryView();

  const intercept = (name: string, action: (first: string, second?: string) => Promise<void>): void => {
    server.interceptors.set(`${serverName}.${name}`, reportingErrors(action));
  };
  intercept("pinNode", (uri, node) => pinNode(server, Uri.parse(uri), node));
  intercept("showPillar", (uri) => pillar.show(Uri.parse(uri)));
  intercept("showMessage", (text) => {
    // VS Code counts the quick fix as under way until its command ends, so this must not wait for the user.
    void summary.show(text);
    return Promise.resolve();
  });

  const onSubject = (action: (subject: Uri) => Promise<void>) => async (): Promise<void> => {
    const subject = await models.subject();
    if (subject) {
      await action(subject);
    }
  };
  const actions: Record<string, (uri?: Uri) => Promise<void> | void> = {
    pickNode: onSubject((subject) => pinNode(server, subject)),
    unpinNode: onSubject((subject) => pinNode(server, subject, "")),
    showPillar: onSubject((subject) => pillar.show(subject)),
    showDeployed: onSubject((subject) => pillar.showDeployed(subject)),
    migrate: onSubject((subject) => migration.start(subject)),
    applyMigration: (uri = window.activeTextEditor?.document.uri) => (uri?.scheme === migrationScheme ? migration.apply(uri) : undefined),
    restart: () => server.restart(),
    showLog: () => {
      server.log.show();
    },
  };

  context.subscriptions.push(
    server.log,
    showStatusBar(server, models),
    workspace.registerTextDocumentContentProvider(pillarScheme, pillar),
    workspace.registerTextDocumentContentProvider(migrationScheme, migration),
    workspace.registerTextDocumentContentProvider(summaryScheme, summary),
    commands.registerCommand(
      runActionCommand,
      reportingErrors(async (action: CodeAction) => runAction(await server.running(), action)),
    ),
    ...Object.entries(actions).map(([name, action]) => commands.registerCommand(`k8sPillar.${name}`, reportingErrors(action))),
  );
  startWhenNeeded(server, context);
}

export async function deactivate(): Promise<void> {
  await activeServer?.stop();
}

function startWhenNeeded(server: Server, context: ExtensionContext): void {
  const startFor = (document: TextDocument): void => {
    if (server.health === "stopped" && mayBePillar(document)) {
      void server.start();
    }
  };
  context.subscriptions.push(
    workspace.onDidOpenTextDocument(startFor),
    workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration(pathSetting) && server.health !== "stopped") {
        void server.restart();
      }
    }),
  );
  if (workspace.workspaceFolders?.some(({ uri }) => isInModel(uri.fsPath))) {
    void server.start();
  }
  workspace.textDocuments.forEach(startFor);
}

/** The server's errors quote the model, and VS Code would show them with links. */
function reportingErrors<Arguments extends unknown[]>(action: (...args: Arguments) => Promise<void> | void) {
  return async (...args: Arguments): Promise<void> => {
    try {
      await action(...args);
    } catch (error) {
      void window.showErrorMessage(plain(`Pillar: ${messageOf(error)}`));
    }
  };
}
