// Every edit of the server passes through here. It applies whole, once, and only to the texts that it was made for.

import { createHash } from "node:crypto";
import { constants } from "node:fs";
import { access, readFile, stat } from "node:fs/promises";
import { Range, TextEdit, Uri, workspace, WorkspaceEdit, type TextDocument } from "vscode";
import { TextDocumentEdit, type TextEdit as ServerTextEdit } from "vscode-languageclient/node";
import type { ServerEdit } from "./protocol";

interface Target {
  uri: Uri;
  digest: string;
  edits: TextEdit[];
}

const anyWritePermission = 0o222;

/** Settles when the edits that came earlier are applied or refused. */
let earlier: Promise<unknown> = Promise.resolve();

/** Applies the edit and returns it, or throws the reason why not. */
export function applyEdit(serverEdit: ServerEdit): Promise<WorkspaceEdit> {
  return whenChecked(serverEdit, async (edit) => {
    // VS Code notes the version of each document at this call, and refuses the whole edit if one has moved on.
    if (!(await workspace.applyEdit(edit, { isRefactoring: true }))) {
      throw refusal("VS Code refused the edit");
    }
    return edit;
  });
}

/** Returns the edit for VS Code to apply at once, or throws the reason why it must not. */
export function checkEdit(serverEdit: ServerEdit): Promise<WorkspaceEdit> {
  return whenChecked(serverEdit, (edit) => Promise.resolve(edit));
}

function whenChecked(serverEdit: ServerEdit, use: (edit: WorkspaceEdit) => Promise<WorkspaceEdit>): Promise<WorkspaceEdit> {
  const result = earlier.then(async () => {
    const targets = targetsOf(serverEdit);
    for (const target of targets) {
      await checkFile(target);
    }
    // Only an open document has a version.
    await Promise.all(targets.map(async ({ uri }) => workspace.openTextDocument(uri)));

    // Nothing may be awaited from here on, or a document could change after its check.
    const edit = new WorkspaceEdit();
    for (const target of targets) {
      checkText(target, documentOf(target)?.getText());
      edit.set(target.uri, target.edits);
    }
    return use(edit);
  });
  earlier = result.catch(() => undefined);
  return result;
}

function targetsOf({ documentChanges = [], texts }: ServerEdit): Target[] {
  return documentChanges.map((change) => {
    if (!TextDocumentEdit.is(change)) {
      throw refusal("the edit creates, moves or deletes a file");
    }
    const digest = texts?.[change.textDocument.uri];
    if (!digest) {
      throw refusal("the server is older than the extension");
    }
    const edits = (change.edits as ServerTextEdit[]).map(asTextEdit);
    return { uri: Uri.parse(change.textDocument.uri), digest, edits };
  });
}

function asTextEdit({ range: { start, end }, newText }: ServerTextEdit): TextEdit {
  return new TextEdit(new Range(start.line, start.character, end.line, end.character), newText);
}

async function checkFile(target: Target): Promise<void> {
  const file = target.uri.fsPath;
  const status = await stat(file).catch(() => undefined);
  if (!status?.isFile()) {
    throw refusal(`${nameOf(target)} is no longer on disk`);
  }
  // The system lets root write any file, so the mode counts too.
  if ((status.mode & anyWritePermission) === 0 || !(await mayWrite(file))) {
    throw refusal(`${nameOf(target)} is read-only`);
  }
  // A document without unsaved changes may still be behind its file.
  if (!documentOf(target)?.isDirty) {
    checkText(target, await readFile(file, "utf8"));
  }
}

function mayWrite(file: string): Promise<boolean> {
  return access(file, constants.W_OK).then(
    () => true,
    () => false,
  );
}

function checkText(target: Target, text: string | undefined): void {
  if (text === undefined || digestOf(text) !== target.digest) {
    throw refusal(`${nameOf(target)} has changed since the server read it`);
  }
}

function digestOf(text: string): string {
  const bare = text.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n").replace(/(?<!\n)\n+$/, "");
  return createHash("sha256").update(bare).digest("hex");
}

function documentOf({ uri }: Target): TextDocument | undefined {
  return workspace.textDocuments.find((document) => document.uri.toString() === uri.toString());
}

function nameOf({ uri }: Target): string {
  return workspace.asRelativePath(uri);
}

function refusal(reason: string): Error {
  return new Error(`nothing was applied, because ${reason}`);
}
