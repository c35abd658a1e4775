// Opens a node's rendered pillar or one of its deployed files. Without a node, the user is asked unless it is obvious.

import { posix } from "node:path";
import { Uri, ViewColumn, window } from "vscode";
import { pickNode } from "./nodePicker";
import type { NodeList } from "./protocol";
import type { Server } from "./server";
import { plain } from "./text";
import { pillarScheme, viewUri, type View } from "./views";

export async function showPillar(server: Server, subject: Uri, given?: string): Promise<void> {
  const list = await server.execute("listNodes", subject);
  const node = given ?? obviousNode(list) ?? (await pickNode(list, "Show the pillar of which node?"));
  if (node) {
    await showBeside(`${node} (rendered).yml`, { root: Uri.parse(list.root), topic: node });
  }
}

export async function showDeployed(server: Server, subject: Uri, given?: string): Promise<void> {
  const list = await server.execute("listNodes", subject);
  const node = given ?? obviousNode(list) ?? (await pickNode(list, "Show a file of which node?"));
  if (!node) {
    return;
  }
  const { files } = await server.execute("listDeployed", subject, node);
  if (files.length === 0) {
    throw new Error(`the formulas make no file on ${node}`);
  }
  const items = files.map((file) => ({ label: plain(file), file }));
  const file = (await window.showQuickPick(items, { placeHolder: "Show which file?" }))?.file;
  if (file) {
    await showBeside(`${node} ${posix.basename(file)}`, { root: Uri.parse(list.root), topic: node, file });
  }
}

async function showBeside(title: string, view: View): Promise<void> {
  const viewColumn = window.activeTextEditor ? ViewColumn.Beside : ViewColumn.Active;
  await window.showTextDocument(viewUri(pillarScheme, title, view), { viewColumn, preserveFocus: true, preview: false });
}

/** Returns the pinned node, or the only one, of those that include the file. */
function obviousNode({ nodes, pinned }: NodeList): string | undefined {
  const own = nodes.filter((node) => node.includesFile);
  const names = (own.length > 0 ? own : nodes).map((node) => node.name);
  return names.length === 1 ? names[0] : names.find((name) => name === pinned);
}
