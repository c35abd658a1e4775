// An edit applies whole, once, and only to the text that it was made for.

import assert from "node:assert/strict";
import { chmodSync } from "node:fs";
import { eventually } from "./eventually.ts";
import { defaults, edgeCompute, pool, Site } from "./site.ts";
import { parts, type Cases, type Workbench } from "./workbench.ts";

const comment = "# moves every line down\n";

export const editSettings = {
  "editor.codeActionsOnSave": { "source.fixAll": "explicit" },
  "files.watcherExclude": { "**/unwatched/**": true },
};

async function offerMigration(workbench: Workbench, site: Site): Promise<void> {
  await workbench.open(site.inWorkspace(pool), 8, 11);
  await workbench.find(".squiggly-warning").waitFor();
  await workbench.press("Control+.");
  await workbench.sees(`${parts.actions}.focused`, /Migrate to the cnis layout/);
}

async function renameRegistry(workbench: Workbench, site: Site): Promise<void> {
  await workbench.open(site.inWorkspace(pool), 10, 40);
  await workbench.rename("image_registry");
}

async function assertUntouched(workbench: Workbench, site: Site, before: Record<string, string>): Promise<void> {
  assert.deepEqual(site.texts(), before);
  assert.equal(await workbench.text(".tab.dirty"), "");
}

export const editCases: Cases = {
  async "a double click on the tick migrates once"(workbench, vscode) {
    const once = new Site(vscode.model, "one-click");
    const twice = new Site(vscode.model, "two-clicks");
    for (const [site, clickCount] of [[once, 1], [twice, 2]] as const) {
      await workbench.reset();
      // VS Code would catch the second edit by the version of a changed file that is open.
      await workbench.open(site.inWorkspace(defaults));
      await workbench.command("Pillar: Migrate the Model");
      await workbench.choose("enabled");
      await workbench.find(parts.tick).waitFor();
      await vscode.whileServerIsBusy(() => workbench.find(parts.tick).click({ clickCount }));
      await workbench.sees(parts.notifications, /Migrated and saved 4 files/);
    }
    // The server answers this after both clicks.
    await workbench.open(twice.inWorkspace(defaults));
    await workbench.command("Pillar: Migrate the Model");
    await workbench.choose("enabled");
    await workbench.sees(parts.notifications, /nothing to migrate|Nothing can be/);
    await assertUntouched(workbench, twice, once.texts());
    assert.doesNotMatch(await workbench.text(parts.notifications), /nothing was applied/i);
  },

  async "a quick fix does not garble a file that changed while its menu was open"(workbench, vscode) {
    const site = new Site(vscode.model, "open-menu");
    await offerMigration(workbench, site);
    site.write(edgeCompute, comment + site.read(edgeCompute));
    const before = site.texts();
    await workbench.press("Enter");

    // An edit that the server makes only now may be for the new text.
    await workbench.sees(parts.notifications, /nothing was applied|files/);
    if ((await workbench.text(parts.notifications)).includes("nothing was applied")) {
      await assertUntouched(workbench, site, before);
    } else {
      assert.equal(site.read(edgeCompute), before[edgeCompute]?.replace("engine: flannel", "~cnis: [flannel]"));
    }
  },

  async "a rename is refused while a tab is behind its file on disk"(workbench, vscode) {
    const site = new Site(vscode.model, "unwatched");
    await workbench.open(site.inWorkspace(defaults));
    await workbench.command("View: Keep Editor");
    await workbench.open(site.inWorkspace(pool));
    site.write(defaults, comment + site.read(defaults));
    const before = site.texts();
    await renameRegistry(workbench, site);
    await workbench.sees(parts.notifications, /nothing was applied, because \S*defaults\.yml has changed/);
    await assertUntouched(workbench, site, before);
  },

  async "a read-only file stops the whole of a quick fix, a rename and a migration"(workbench, vscode) {
    const site = new Site(vscode.model, "read-only");
    chmodSync(site.onDisk(edgeCompute), 0o444);
    chmodSync(site.onDisk(defaults), 0o444);
    const before = site.texts();

    await offerMigration(workbench, site);
    await workbench.press("Enter");
    await workbench.sees(parts.notifications, /nothing was applied, because \S*compute\.yml is read-only/);
    await assertUntouched(workbench, site, before);
    assert.doesNotMatch(await workbench.text(parts.notifications), /Show Details/);

    await workbench.reset();
    await renameRegistry(workbench, site);
    await workbench.sees(parts.notifications, /nothing was applied, because \S*defaults\.yml is read-only/);
    await assertUntouched(workbench, site, before);

    await workbench.command("Pillar: Migrate the Model");
    await workbench.choose("enabled");
    await workbench.find(parts.tick).click();
    await workbench.sees(parts.notifications, /nothing was applied, because \S*compute\.yml is read-only/);
    await assertUntouched(workbench, site, before);
  },

  async "undoing a fix says that the files on disk still have it, and offers to save"(workbench, vscode) {
    const site = new Site(vscode.model, "undone");
    const before = site.texts();
    await offerMigration(workbench, site);
    await workbench.press("Enter");
    await eventually(() => {
      assert.match(site.read(edgeCompute), /~cnis: \[flannel\]/);
    });
    await workbench.sees(parts.notifications, /nodes/);
    await workbench.command("Notifications: Clear All Notifications");
    await workbench.press("Control+z");
    await workbench.answer(/Undone in the editor only: on disk, \d+ files did not follow/, "Save");
    await eventually(() => assertUntouched(workbench, site, before));
  },

  async "fix-all runs on save, in a file with a BOM and CRLF"(workbench, vscode) {
    const site = new Site(vscode.model, "on-save");
    const tidy = `\uFEFF${site.read(defaults).replaceAll("\n", "\r\n")}`;
    site.write(defaults, `${tidy}    pod_mtu: 1500\r\n`);
    await workbench.open(site.inWorkspace(defaults));
    await workbench.find(".squiggly-hint").waitFor();
    await workbench.press("Control+s");
    await eventually(() => {
      assert.equal(site.read(defaults), tidy);
    });
  },
};
