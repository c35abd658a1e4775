import { EventEmitter, Uri, ViewColumn, window, workspace, type TextDocumentContentProvider } from "vscode";
import { pickNode } from "./nodePicker";
import type { NodeList } from "./protocol";
import type { Server } from "./server";
import { messageOf } from "./text";
import { pillarScheme, viewOf, viewUri } from "./views";

/** A node's rendered pillar, as a read-only document that follows edits. */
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
      const uri = viewUri(pillarScheme, `${node} (rendered).yml`, { root: Uri.parse(list.root), topic: node });
      await window.showTextDocument(uri, { viewColumn: ViewColumn.Beside, preserveFocus: true, preview: false });
    }
  }

  async provideTextDocumentContent(uri: Uri): Promise<string> {
    const { root, topic } = viewOf(uri);
    try {
      return (await this.server.execute("renderNode", root, topic)).text;
    } catch (error) {
      // Throwing would leave the former text in place, as if it still held.
      return `Cannot render: ${messageOf(error)}`.replace(/^/gm, "# ");
    }
  }
}

/** Returns the pinned node, or the only one, of those that include the file. */
function obviousNode({ nodes, pinned }: NodeList): string | undefined {
  const own = nodes.filter((node) => node.includesFile);
  const names = (own.length > 0 ? own : nodes).map((node) => node.name);
  return names.length === 1 ? names[0] : names.find((name) => name === pinned);
}
