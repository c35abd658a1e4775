import { commands, languages, Uri, window, workspace, type ExtensionContext } from "vscode";
import type { CodeAction } from "vscode-languageclient/node";
import { runAction, runActionCommand } from "./editRequests";
import { finishMoves } from "./fileMoves";
import { Migration } from "./migration";
import { Models } from "./models";
import { pinNode } from "./nodePicker";
import { NodeRow, showNodeTree } from "./nodeTree";
import { PillarFiles } from "./pillarFiles";
import { showDeployed, showPillar } from "./pillarView";
import { keepPins } from "./pins";
import { serverName } from "./protocol";
import { Server } from "./server";
import { startWhenNeeded } from "./startup";
import { showStatusBar } from "./statusBar";
import { summaryScheme, SummaryView } from "./summaryView";
import { sendTemplates } from "./templates";
import { messageOf, plain } from "./text";
import { reportUnsavedUndo } from "./unsavedEdits";
import { migrationScheme, pillarScheme } from "./views";

let activeServer: Server | undefined;

export function activate(context: ExtensionContext): void {
  const server = (activeServer = new Server(context.extensionPath));
  const models = new Models(server);
  const migration = new Migration(server);
  const summary = new SummaryView();

  const intercept = (name: string, action: (first: string, second?: string) => Promise<void>): void => {
    server.interceptors.set(`${serverName}.${name}`, reportingErrors(action));
  };
  intercept("pinNode", (uri, node) => pinNode(server, Uri.parse(uri), node));
  intercept("showPillar", (uri) => showPillar(server, Uri.parse(uri)));
  intercept("showMessage", (text) => {
    // VS Code counts the quick fix as under way until its command ends, so this must not wait for the user.
    void summary.show(text);
    return Promise.resolve();
  });

  /** A button of the side view names its node. */
  const onSubject = (action: (subject: Uri, node?: string) => Promise<void>) => async (row?: unknown): Promise<void> => {
    if (row instanceof NodeRow) {
      return action(row.root, row.node);
    }
    const subject = await models.subject();
    if (subject) {
      await action(subject);
    }
  };
  const pin = onSubject((subject, node) => pinNode(server, subject, node));
  const actions: Record<string, (uri?: Uri) => Promise<void> | void> = {
    pickNode: pin,
    pinThisNode: pin,
    unpinNode: onSubject((subject) => pinNode(server, subject, "")),
    showPillar: onSubject((subject, node) => showPillar(server, subject, node)),
    showDeployed: onSubject((subject, node) => showDeployed(server, subject, node)),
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
    showNodeTree(server, models),
    keepPins(server, models, context.workspaceState),
    reportUnsavedUndo(),
    finishMoves(),
    workspace.registerFileSystemProvider(pillarScheme, new PillarFiles(server), { isReadonly: true, isCaseSensitive: true }),
    languages.registerCodeLensProvider({ scheme: migrationScheme }, migration),
    workspace.registerTextDocumentContentProvider(migrationScheme, migration),
    workspace.registerTextDocumentContentProvider(summaryScheme, summary),
    commands.registerCommand(
      runActionCommand,
      reportingErrors(async (action: CodeAction) => runAction(await server.running(), action)),
    ),
    ...Object.entries(actions).map(([name, action]) => commands.registerCommand(`k8sPillar.${name}`, reportingErrors(action))),
    sendTemplates(server, models),
    startWhenNeeded(server),
  );
}

export async function deactivate(): Promise<void> {
  await activeServer?.stop();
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
