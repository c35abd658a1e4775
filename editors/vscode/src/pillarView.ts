import { posix } from "node:path";
import { EventEmitter, Uri, ViewColumn, window, workspace, type TextDocumentContentProvider } from "vscode";
import { pickNode } from "./nodePicker";
import type { NodeList } from "./protocol";
import type { Server } from "./server";
import { messageOf, plain } from "./text";
import { pillarScheme, viewOf, viewUri, type View } from "./views";

/** A node's rendered pillar or one of its deployed files, as a read-only document that follows edits. */
export class PillarView implements TextDocumentContentProvider {
  private readonly changes = new EventEmitter<Uri>();
  readonly onDidChange = this.changes.event;

  constructor(private readonly server: Server) {
    server.onStatus(({ root }) => {
      for (const { uri } of workspace.textDocuments) {
        if (uri.scheme === pillarScheme && viewOf(uri).root.toString() === Uri.parse(root).toString()) {
          this.changes.fire(uri);
        }
      }
    });
  }

  async show(subject: Uri): Promise<void> {
    const list = await this.server.execute("listNodes", subject);
    const node = obviousNode(list) ?? (await pickNode(list, "Show the pillar of which node?"));
    if (node) {
      await showBeside(`${node} (rendered).yml`, { root: Uri.parse(list.root), topic: node });
    }
  }

  async showDeployed(subject: Uri): Promise<void> {
    const list = await this.server.execute("listNodes", subject);
    const node = obviousNode(list) ?? (await pickNode(list, "Show a file of which node?"));
    if (!node) {
      return;
    }
    const { files } = await this.server.execute("listDeployed", subject, node);
    if (files.length === 0) {
      throw new Error(`the formulas make no file on ${node}`);
    }
    const items = files.map((file) => ({ label: plain(file), file }));
    const file = (await window.showQuickPick(items, { placeHolder: "Show which file?" }))?.file;
    if (file) {
      await showBeside(`${node} ${posix.basename(file)}`, { root: Uri.parse(list.root), topic: node, file });
    }
  }

  async provideTextDocumentContent(uri: Uri): Promise<string> {
    const { root, topic, file } = viewOf(uri);
    try {
      const rendering = file ? this.server.execute("renderDeployed", root, topic, file) : this.server.execute("renderNode", root, topic);
      return (await rendering).text;
    } catch (error) {
      // Throwing would leave the former text in place, as if it still held.
      return `Cannot render: ${messageOf(error)}`.replace(/^/gm, "# ");
    }
  }
}

async function showBeside(title: string, view: View): Promise<void> {
  await window.showTextDocument(viewUri(pillarScheme, title, view), { viewColumn: ViewColumn.Beside, preserveFocus: true, preview: false });
}

/** Returns the pinned node, or the only one, of those that include the file. */
function obviousNode({ nodes, pinned }: NodeList): string | undefined {
  const own = nodes.filter((node) => node.includesFile);
  const names = (own.length > 0 ? own : nodes).map((node) => node.name);
  return names.length === 1 ? names[0] : names.find((name) => name === pinned);
}
