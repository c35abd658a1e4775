import { EventEmitter, TabInputText, Uri, window, workspace, type TextDocumentContentProvider } from "vscode";
import type { Layout, MigrationPlan } from "./protocol";
import type { Server } from "./server";
import { count, wrap } from "./text";
import { migrationScheme, viewOf, viewUri } from "./views";

const layouts: { label: string; detail: string; layout: Layout }[] = [
  { label: "Automatic", detail: "The layout that each node's formula reads", layout: "" },
  { label: "cnis", detail: "A list of CNIs: cnis: [calico]", layout: "cnis" },
  { label: "enabled", detail: "A switch for each CNI: calico: {enabled: true}", layout: "enabled" },
];

/**
 * The migration of a whole model. The preview is a plain diff, since the refactoring preview of VS Code lets the user
 * apply a part of an edit, and only the whole is verified.
 */
export class Migration implements TextDocumentContentProvider {
  private readonly previews = new Map<string, MigrationPlan>();
  private readonly changes = new EventEmitter<Uri>();
  readonly onDidChange = this.changes.event;

  constructor(private readonly server: Server) {}

  async start(subject: Uri): Promise<void> {
    const root = Uri.parse((await this.server.execute("listNodes", subject)).root);
    const choice = await window.showQuickPick(layouts, { placeHolder: "Migrate to which network layout?" });
    if (choice) {
      const uri = viewUri(migrationScheme, "Migration.diff", { root, topic: choice.layout });
      await this.preview(uri, await this.plan(uri));
    }
  }

  /** Applies the plan that a preview shows, provided that it is still the plan. */
  async apply(uri: Uri, shown = this.previews.get(uri.toString())): Promise<void> {
    const plan = await this.plan(uri);
    if (plan.files === 0 || !shown || textOf(plan) !== textOf(shown)) {
      await this.preview(uri, plan, "The model has changed since the preview, so nothing was applied. ");
      return;
    }
    const edit = await this.server.editOf(plan);
    if (!(await workspace.applyEdit(edit, { isRefactoring: true }))) {
      throw new Error("VS Code could not apply the migration");
    }
    const tabs = window.tabGroups.all.flatMap((group) => group.tabs);
    await window.tabGroups.close(tabs.filter(({ input }) => input instanceof TabInputText && input.uri.toString() === uri.toString()));

    // Whether VS Code has saved them depends on files.refactoring.autoSave, and on their number.
    const unsaved = workspace.textDocuments.filter((document) => document.isDirty && edit.has(document.uri));
    if (unsaved.length === 0) {
      void window.showInformationMessage(`Migrated and saved ${count(plan.files, "file")}.`);
    } else if (await window.showInformationMessage(`Migrated ${count(plan.files, "file")}, not saved yet.`, "Save")) {
      await Promise.all(unsaved.map((document) => Promise.resolve(document.save())));
    }
  }

  provideTextDocumentContent(uri: Uri): string {
    const plan = this.previews.get(uri.toString());
    return plan ? textOf(plan) : '# This preview has expired. Run "Pillar: Migrate the Model" again.\n';
  }

  private plan(uri: Uri): Promise<MigrationPlan> {
    const { root, topic } = viewOf(uri);
    return this.server.execute("planMigration", root, topic as Layout);
  }

  private async preview(uri: Uri, plan: MigrationPlan, preface = ""): Promise<void> {
    this.previews.set(uri.toString(), plan);
    this.changes.fire(uri);
    if (plan.files === 0 && plan.complete) {
      void window.showInformationMessage("There is nothing to migrate.");
      return;
    }
    await window.showTextDocument(uri, { preview: false });
    if (plan.files === 0) {
      void window.showWarningMessage("Nothing can be migrated safely. The preview says why.");
      return;
    }
    const question = `${preface}Apply this migration to ${count(plan.files, "file")}?`;
    const answer = plan.complete
      ? window.showInformationMessage(question, "Apply")
      : window.showWarningMessage(`${question} It is incomplete: the top of the preview says what remains.`, "Apply");
    if (await answer) {
      await this.apply(uri, plan);
    }
  }
}

function textOf(plan: MigrationPlan): string {
  return `${wrap(plan.summary.join("\n")).replace(/^/gm, "# ")}\n\n${plan.diff}`;
}
