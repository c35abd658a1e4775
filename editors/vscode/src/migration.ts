import {
  CodeLens,
  EventEmitter,
  Range,
  TabInputText,
  Uri,
  window,
  workspace,
  type CodeLensProvider,
  type TextDocument,
  type TextDocumentContentProvider,
  type WorkspaceEdit,
} from "vscode";
import { applyEdit } from "./editGuard";
import type { Layout, MigrationPlan } from "./protocol";
import type { Server } from "./server";
import { count, messageOf, plain, wrap } from "./text";
import { save } from "./unsavedEdits";
import { migrationScheme, viewOf, viewUri } from "./views";

const layouts = [
  { label: "enabled: formulas since 12 March 2018", detail: "A switch for each CNI: calico: {enabled: true}", layout: "enabled" },
  { label: "cnis: only formulas of 6 to 12 March 2018", detail: "A list of CNIs: cnis: [calico]", layout: "cnis" },
] as const;

const automatic = { label: "Automatic", detail: "The layout that the config, the installed formula or the model names", layout: "" } as const;

/**
 * The migration of a whole model. The preview is a plain diff, since the refactoring preview of VS Code lets the user
 * apply a part of an edit, and only the whole is verified.
 */
export class Migration implements TextDocumentContentProvider, CodeLensProvider {
  private readonly previews = new Map<string, MigrationPlan>();
  private readonly applying = new Set<string>();
  private readonly changes = new EventEmitter<Uri>();
  readonly onDidChange = this.changes.event;

  constructor(private readonly server: Server) {}

  async start(subject: Uri): Promise<void> {
    const root = Uri.parse((await this.server.execute("listNodes", subject)).root);
    const choice = await window.showQuickPick([automatic, ...layouts], { placeHolder: "Migrate to which network layout?" });
    if (choice) {
      await this.startWith(root, choice.layout);
    }
  }

  /** Applies the plan that a preview shows, provided that it is still the plan. A double click counts once. */
  async apply(uri: Uri): Promise<void> {
    const shown = this.previews.get(uri.toString());
    if (this.applying.has(uri.toString())) {
      return;
    }
    this.applying.add(uri.toString());
    let plan: MigrationPlan;
    let edit: WorkspaceEdit | undefined;
    try {
      plan = await this.plan(uri);
      if (plan.files > 0 && shown && textOf(plan) === textOf(shown)) {
        edit = await applyEdit(plan.edit);
        await closeTabs(uri);
      }
    } finally {
      this.applying.delete(uri.toString());
    }
    if (edit) {
      await offerToSave(edit);
    } else {
      void window.showWarningMessage("The model has changed since the preview, so nothing was applied. This is the new preview.");
      await this.preview(uri, plan);
    }
  }

  provideTextDocumentContent(uri: Uri): string {
    const plan = this.previews.get(uri.toString());
    return plan ? textOf(plan) : '# This preview has expired. Run "Pillar: Migrate the Model" again.\n';
  }

  /** The offer stands in the preview, since a notification would outlast it. */
  provideCodeLenses({ uri }: TextDocument): CodeLens[] {
    const plan = this.previews.get(uri.toString());
    if (!plan?.files) {
      return [];
    }
    const caution = plan.complete ? "" : " (it is incomplete: the lines below say what remains)";
    const title = `$(check) Apply this migration to ${count(plan.files, "file")}${caution}`;
    return [new CodeLens(new Range(0, 0, 0, 0), { title, command: "k8sPillar.applyMigration", arguments: [uri] })];
  }

  private async startWith(root: Uri, layout: Layout): Promise<void> {
    const uri = viewUri(migrationScheme, "Migration.diff", { root, topic: layout });
    let plan: MigrationPlan;
    try {
      plan = await this.plan(uri);
    } catch (error) {
      if (layout !== automatic.layout) {
        throw error;
      }
      await this.askForLayout(root, messageOf(error));
      return;
    }
    await this.preview(uri, plan);
  }

  /** The server does not guess a layout. Its reason is too long for a picker, so a notification asks. */
  private async askForLayout(root: Uri, reason: string): Promise<void> {
    const layout = await window.showWarningMessage(plain(`Pillar: ${reason}`), ...layouts.map((choice) => choice.layout));
    if (layout) {
      await this.startWith(root, layout);
    }
  }

  private plan(uri: Uri): Promise<MigrationPlan> {
    const { root, topic } = viewOf(uri);
    return this.server.execute("planMigration", root, topic as Layout);
  }

  private async preview(uri: Uri, plan: MigrationPlan): Promise<void> {
    this.previews.set(uri.toString(), plan);
    this.changes.fire(uri);
    if (plan.files === 0 && plan.complete) {
      void window.showInformationMessage("There is nothing to migrate.");
      return;
    }
    await window.showTextDocument(uri, { preview: false });
    if (plan.files === 0) {
      void window.showWarningMessage("Nothing can be migrated safely. The preview says why.");
    }
  }
}

async function closeTabs(uri: Uri): Promise<void> {
  const tabs = window.tabGroups.all.flatMap((group) => group.tabs);
  await window.tabGroups.close(tabs.filter(({ input }) => input instanceof TabInputText && input.uri.toString() === uri.toString()));
}

/** Whether VS Code has saved the files depends on files.refactoring.autoSave, and on their number. */
async function offerToSave(edit: WorkspaceEdit): Promise<void> {
  const unsaved = workspace.textDocuments.filter((document) => document.isDirty && edit.has(document.uri));
  if (unsaved.length === 0) {
    void window.showInformationMessage(`Migrated and saved ${count(edit.size, "file")}.`);
  } else if (await window.showInformationMessage(`Migrated ${count(edit.size, "file")}, not saved yet.`, "Save")) {
    await save(unsaved);
  }
}

function textOf(plan: MigrationPlan): string {
  return `${wrap(plan.summary.join("\n")).replace(/^/gm, "# ")}\n\n${plan.diff}`;
}
