import { EventEmitter, Uri, window, workspace } from "vscode";
import type { ModelStatus } from "./protocol";
import { isWithin, isYaml } from "./scope";
import type { Server } from "./server";
import { plain } from "./text";
import { rootOfView } from "./views";

/** What the server last said of each model. */
export class Models {
  private readonly byRoot = new Map<string, ModelStatus>();
  /** The roots that the server which runs now has checked. */
  private readonly checked = new Set<string>();

  private readonly arrivals = new EventEmitter<ModelStatus>();
  private readonly updates = new EventEmitter<ModelStatus>();
  private readonly changes = new EventEmitter<void>();
  /** For the first check of a model by one server, and onUpdate for what that says later. */
  readonly onArrival = this.arrivals.event;
  readonly onUpdate = this.updates.event;
  readonly onChange = this.changes.event;

  constructor(server: Server) {
    server.onStatus((status) => {
      this.take(status);
      this.changes.fire();
    });
    server.onHealth((health) => {
      if (health === "starting") {
        this.checked.clear();
      }
    });
  }

  all(): ModelStatus[] {
    return [...this.byRoot.values()];
  }

  roots(): Uri[] {
    return this.all().map(({ root }) => Uri.parse(root));
  }

  /** Returns the innermost model that holds a file. */
  holding(file: Uri): ModelStatus | undefined {
    return this.all()
      .filter(({ root }) => isWithin(Uri.parse(root).fsPath, file.fsPath))
      .sort((a, b) => b.root.length - a.root.length)[0];
  }

  /** Returns the file in the active editor if that may be a model's, or the root of the model that it shows a view of. */
  activeSubject(): Uri | undefined {
    const document = window.activeTextEditor?.document;
    if (document?.uri.scheme !== "file") {
      return document && rootOfView(document.uri);
    }
    return isYaml(document) || this.holding(document.uri) ? document.uri : undefined;
  }

  /** Returns the file or folder that a command from the palette is about, or undefined if the user declines to say. */
  async subject(): Promise<Uri | undefined> {
    const active = this.activeSubject();
    if (active) {
      return active;
    }
    const roots = this.roots();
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

  private take(status: ModelStatus): void {
    if (status.isGone) {
      this.byRoot.delete(status.root);
      this.checked.delete(status.root);
      return;
    }
    this.byRoot.set(status.root, status);
    if (this.checked.has(status.root)) {
      this.updates.fire(status);
    } else if (!status.fault) {
      this.checked.add(status.root);
      this.arrivals.fire(status);
    }
  }
}
