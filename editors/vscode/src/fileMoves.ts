// What is left to do once VS Code has moved files for which the server made an edit.

import { rmdir } from "node:fs/promises";
import * as path from "node:path";
import { workspace, type Disposable, type FileRenameEvent, type Uri } from "vscode";
import { lastEdit } from "./editGuard";
import { isWithin } from "./scope";
import { save } from "./unsavedEdits";

export function finishMoves(): Disposable {
  return workspace.onDidRenameFiles(async ({ files }) => {
    const { edited, moved, isInExplorer } = lastEdit();
    const own = files.filter(({ oldUri }) => moved.some((uri) => uri.fsPath === oldUri.fsPath));
    if (own.length === 0) {
      return;
    }
    if (!isInExplorer) {
      for (const { oldUri } of own) {
        await removeEmptyFoldersAbove(oldUri.fsPath);
      }
    } else if (workspace.getConfiguration("files").get("refactoring.autoSave")) {
      // The file has moved on disk, so its includes should follow there too.
      const paths = edited.map((uri) => pathAfter(uri, files));
      await save(workspace.textDocuments.filter((document) => document.isDirty && paths.includes(document.uri.fsPath)));
    }
  });
}

function pathAfter({ fsPath }: Uri, files: FileRenameEvent["files"]): string {
  const move = files.find(({ oldUri }) => isWithin(oldUri.fsPath, fsPath));
  return move ? move.newUri.fsPath + fsPath.slice(move.oldUri.fsPath.length) : fsPath;
}

async function removeEmptyFoldersAbove(file: string): Promise<void> {
  const folder = path.dirname(file);
  await rmdir(folder).then(
    () => removeEmptyFoldersAbove(folder),
    () => undefined,
  );
}
