// Every edit of the server passes through here. It applies whole, once, and only to the texts that it was made for.

import { createHash } from "node:crypto";
import { constants } from "node:fs";
import { access, readFile, stat } from "node:fs/promises";
import { dirname } from "node:path";
import { Range, TextEdit, Uri, workspace, WorkspaceEdit, type TextDocument } from "vscode";
import { CreateFile, DeleteFile, RenameFile, TextDocumentEdit, type TextEdit as ServerTextEdit } from "vscode-languageclient/node";
import type { ServerEdit } from "./protocol";

interface Target {
  uri: Uri;
  digest: string;
  /** Undefined for a file that is to be deleted. */
  edits?: TextEdit[];
}

interface Move {
  from: Uri;
  to: Uri;
}

/** What an edit has been let through to do. */
export interface Passage {
  edited: Uri[];
  moved: Uri[];
  /** Set if the user moves the files, and the edit only follows. */
  isInExplorer: boolean;
}

const anyWritePermission = 0o222;

/** Settles when the edits that came earlier are applied or refused. */
let earlier: Promise<unknown> = Promise.resolve();

let last: Passage = { edited: [], moved: [], isInExplorer: false };
const everEdited = new Set<string>();

export function lastEdit(): Passage {
  return last;
}

export function wasEdited(uri: Uri): boolean {
  return everEdited.has(uri.toString());
}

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

/** Is checkEdit for the edit that goes with the user's own move of some files. */
export async function checkFollowingEdit(serverEdit: ServerEdit, moved: Uri[]): Promise<WorkspaceEdit> {
  const edit = await checkEdit(serverEdit);
  last = { ...last, moved, isInExplorer: true };
  return edit;
}

function whenChecked(serverEdit: ServerEdit, use: (edit: WorkspaceEdit) => Promise<WorkspaceEdit>): Promise<WorkspaceEdit> {
  const result = earlier.then(async () => {
    const targets = targetsOf(serverEdit);
    for (const target of targets) {
      await checkFile(target);
    }
    const moves = movesOf(serverEdit);
    for (const move of moves) {
      await checkMove(move);
    }
    // Only an open document has a version.
    await Promise.all(targets.map(async ({ uri }) => workspace.openTextDocument(uri)));

    // Nothing may be awaited from here on, or a document could change after its check.
    const edit = new WorkspaceEdit();
    for (const target of targets) {
      checkText(target, documentOf(target)?.getText());
      if (target.edits) {
        edit.set(target.uri, target.edits);
      } else {
        edit.deleteFile(target.uri);
      }
      everEdited.add(target.uri.toString());
    }
    for (const { from, to } of moves) {
      edit.renameFile(from, to);
    }
    last = { edited: targets.map(({ uri }) => uri), moved: moves.map(({ from }) => from), isInExplorer: false };
    return use(edit);
  });
  earlier = result.catch(() => undefined);
  return result;
}

function targetsOf({ documentChanges = [], texts }: ServerEdit): Target[] {
  const targetAt = (uri: string, edits?: TextEdit[]): Target => {
    const digest = texts?.[uri];
    if (!digest) {
      throw refusal("the server is older than the extension");
    }
    return { uri: Uri.parse(uri), digest, edits };
  };
  return documentChanges.flatMap((change) => {
    if (CreateFile.is(change)) {
      throw refusal("the edit creates a file");
    }
    if (TextDocumentEdit.is(change)) {
      return targetAt(change.textDocument.uri, (change.edits as ServerTextEdit[]).map(asTextEdit));
    }
    return DeleteFile.is(change) ? targetAt(change.uri) : [];
  });
}

function movesOf({ documentChanges = [] }: ServerEdit): Move[] {
  return documentChanges.filter((change) => RenameFile.is(change)).map(({ oldUri, newUri }) => ({ from: Uri.parse(oldUri), to: Uri.parse(newUri) }));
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

async function checkMove({ from, to }: Move): Promise<void> {
  if (!(await exists(from.fsPath))) {
    throw refusal(`${nameOf({ uri: from })} is no longer on disk`);
  }
  if (await exists(to.fsPath)) {
    throw refusal(`${nameOf({ uri: to })} exists already`);
  }
  if (!(await mayWriteBeside(from.fsPath)) || !(await mayWriteBeside(to.fsPath))) {
    throw refusal(`${nameOf({ uri: from })} would move out of or into a read-only folder`);
  }
}

async function exists(file: string): Promise<boolean> {
  return (await stat(file).catch(() => undefined)) !== undefined;
}

async function mayWriteBeside(file: string): Promise<boolean> {
  const folder = dirname(file);
  return (await exists(folder)) ? mayWrite(folder) : mayWriteBeside(folder);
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

function nameOf({ uri }: Pick<Target, "uri">): string {
  return workspace.asRelativePath(uri);
}

function refusal(reason: string): Error {
  return new Error(`nothing was applied, because ${reason}`);
}
