import { EventEmitter, Uri, window, type TextDocumentContentProvider } from "vscode";
import { plain, wrap } from "./text";

export const summaryScheme = "k8s-pillar-summary";

const summaryUri = Uri.from({ scheme: summaryScheme, path: "/Summary" });
const longestNotification = 500;

/** What the server says after a quick fix. A notification runs lines together, so a document has the whole. */
export class SummaryView implements TextDocumentContentProvider {
  private text = "";
  private readonly changes = new EventEmitter<Uri>();
  readonly onDidChange = this.changes.event;

  async show(text: string): Promise<void> {
    const line = plain(text);
    const message = line.length > longestNotification ? `${line.slice(0, longestNotification).replace(/\s\S*$/, "")} …` : line;
    if (await window.showInformationMessage(message, ...(message === text ? [] : ["Show Details"]))) {
      this.text = wrap(text);
      this.changes.fire(summaryUri);
      await window.showTextDocument(summaryUri);
    }
  }

  provideTextDocumentContent(): string {
    return this.text;
  }
}
