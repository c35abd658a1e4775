import { EventEmitter, Uri, window, workspace } from "vscode";
import type { ModelStatus } from "./protocol";
import { isWithin, mayBePillar } from "./scope";
import type { Server } from "./server";
import { messageOf, plain } from "./text";
import { rootOfView } from "./views";

/** What the server last said of each model. */
export class Models {
  private readonly byRoot = new Map<string, ModelStatus>();
  private readonly changes = new EventEmitter<void>();
  readonly onChange = this.changes.event;

  constructor(private readonly server: Server) {
    server.onStatus((status) => {
      this.byRoot.set(status.root, status);
      this.changes.fire();
    });
    server.onHealth((health) => {
      if (health === "running") {
        this.restorePins();
      }
    });
  }

  /** Returns the innermost model that holds a file. */
  holding(file: Uri): ModelStatus | undefined {
    return [...this.byRoot.values()]
      .filter(({ root }) => isWithin(Uri.parse(root).fsPath, file.fsPath))
      .sort((a, b) => b.root.length - a.root.length)[0];
  }

  /** Returns the file or folder that a command from the palette is about, or undefined if the user declines to say. */
  async subject(): Promise<Uri | undefined> {
    const active = activeSubject();
    if (active) {
      return active;
    }
    const roots = [...this.byRoot.keys()].map((root) => Uri.parse(root));
    if (roots.length > 1) {
      const items = roots.map((root) => ({ label: plain(root.fsPath), root }));
      return (await window.showQuickPick(items, { placeHolder: "Which model?" }))?.root;
    }
    const only = roots[0] ?? workspace.workspaceFolders?.[0]?.uri;
    if (!only) {
      throw new Error("open a file of a reclass model first");
    }
    return only;
  }

  // A pin lives in the server, and so would be lost in a restart.
  private restorePins(): void {
    for (const { root, pinned } of this.byRoot.values()) {
      if (pinned) {
        this.server.execute("pinNode", Uri.parse(root), pinned).catch((error: unknown) => {
          this.server.log.warn(`Could not pin ${pinned} again: ${messageOf(error)}`);
        });
      }
    }
  }
}

/** Returns the pillar in the active editor, or the root of the model that it shows a view of. */
export function activeSubject(): Uri | undefined {
  const document = window.activeTextEditor?.document;
  return document && (mayBePillar(document) ? document.uri : rootOfView(document.uri));
}
