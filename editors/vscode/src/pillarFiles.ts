import { Disposable, EventEmitter, FileChangeType, FileSystemError, FileType, Uri, workspace, type FileChangeEvent, type FileStat, type FileSystemProvider } from "vscode";
import type { Server } from "./server";
import { messageOf } from "./text";
import { pillarScheme, viewOf } from "./views";

/**
 * The texts of rendered pillars and deployed files, which follow edits. They are a file system, since VS Code does not
 * bring back the tabs of a content provider after a reload.
 */
export class PillarFiles implements FileSystemProvider {
  private readonly changes = new EventEmitter<FileChangeEvent[]>();
  readonly onDidChangeFile = this.changes.event;
  /** VS Code reads a file again only if this has grown. */
  private changedAt = Date.now();

  constructor(private readonly server: Server) {
    server.onStatus(({ root }) => {
      this.changedAt = Math.max(Date.now(), this.changedAt + 1);
      const shown = workspace.textDocuments.filter(({ uri }) => uri.scheme === pillarScheme && viewOf(uri).root.toString() === Uri.parse(root).toString());
      this.changes.fire(shown.map(({ uri }) => ({ type: FileChangeType.Changed, uri })));
    });
  }

  stat(): FileStat {
    return { type: FileType.File, ctime: 0, mtime: this.changedAt, size: 0 };
  }

  async readFile(uri: Uri): Promise<Uint8Array> {
    return Buffer.from(await this.render(uri));
  }

  watch = (): Disposable => Disposable.from();
  readDirectory = (): [] => [];
  createDirectory = refuse;
  writeFile = refuse;
  delete = refuse;
  rename = refuse;

  private async render(uri: Uri): Promise<string> {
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

function refuse(uri: Uri): never {
  throw FileSystemError.NoPermissions(uri);
}
