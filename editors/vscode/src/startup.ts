import { Disposable, workspace, type TextDocument } from "vscode";
import { pathSetting } from "./binary";
import { isYaml } from "./scope";
import type { Server } from "./server";

/** Starts the server once it says that a folder or an open file is its business. */
export function startWhenNeeded(server: Server): Disposable {
  const startFor = async (path: string, reportsFailure: boolean): Promise<void> => {
    // A binary that cannot answer cannot start either, and the start gives the remedy.
    if (server.health === "stopped" && (await server.knows(path).catch(() => reportsFailure))) {
      await server.start();
    }
  };
  const startForDocument = (document: TextDocument): void => {
    if (isYaml(document)) {
      void startFor(document.uri.fsPath, true);
    }
  };
  const startForFolders = (): void => {
    workspace.workspaceFolders?.forEach(({ uri }) => void startFor(uri.fsPath, false));
  };
  startForFolders();
  workspace.textDocuments.forEach(startForDocument);
  return Disposable.from(
    workspace.onDidOpenTextDocument(startForDocument),
    workspace.onDidSaveTextDocument(startForDocument),
    workspace.onDidChangeWorkspaceFolders(startForFolders),
    workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration(pathSetting) && server.health !== "stopped") {
        void server.restart();
      }
    }),
  );
}
