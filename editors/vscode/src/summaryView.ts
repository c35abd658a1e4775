import { EventEmitter, Uri, window, type TextDocumentContentProvider } from "vscode";
import { plain } from "./text";

export const summaryScheme = "k8s-pillar-summary";

const summaryUri = Uri.from({ scheme: summaryScheme, path: "/Summary" });

/** What the server says after a quick fix. A notification runs lines together and cuts them off, so it gets only the first. */
export class SummaryView implements TextDocumentContentProvider {
  private text = "";
  private readonly changes = new EventEmitter<Uri>();
  readonly onDidChange = this.changes.event;

  async show(text: string): Promise<void> {
    const [headline = "", ...details] = text.split("\n");
    if (await window.showInformationMessage(plain(headline), ...(details.length > 0 ? ["Show Details"] : []))) {
      this.text = text;
      this.changes.fire(summaryUri);
      await window.showTextDocument(summaryUri);
    }
  }

  provideTextDocumentContent(): string {
    return this.text;
  }
}
