// VS Code saves an edit of several files, but not its undoing, and not an edit that comes with the move of a file.

import { Disposable, TextDocumentChangeReason, window, workspace, type TextDocument } from "vscode";
import { wasEdited } from "./editGuard";
import { count } from "./text";

/** One undo reaches its files one after the other. */
const settleMilliseconds = 500;

export function reportUnsavedUndo(): Disposable {
  let reached = new Set<TextDocument>();
  let timer: NodeJS.Timeout | undefined;
  return workspace.onDidChangeTextDocument(({ document, reason }) => {
    if (reason === undefined || !wasEdited(document.uri)) {
      return;
    }
    reached.add(document);
    clearTimeout(timer);
    timer = setTimeout(() => {
      void offerToSave([...reached], reason === TextDocumentChangeReason.Undo ? "Undone" : "Redone");
      reached = new Set();
    }, settleMilliseconds);
  });
}

async function offerToSave(documents: TextDocument[], what: string): Promise<void> {
  const unsaved = documents.filter((document) => document.isDirty);
  if (documents.length < 2 || unsaved.length === 0) {
    return;
  }
  if (await window.showWarningMessage(`${what} in the editor only: on disk, ${count(unsaved.length, "file")} did not follow.`, "Save")) {
    await save(unsaved);
  }
}

export async function save(documents: TextDocument[]): Promise<void> {
  await Promise.all(documents.map((document) => Promise.resolve(document.save())));
}
