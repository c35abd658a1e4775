// The server agrees with the check command when files change on disk, as in a branch switch.

import assert from "node:assert/strict";
import { existsSync, mkdirSync, renameSync, rmSync } from "node:fs";
import * as path from "node:path";
import { eventually } from "./eventually.ts";
import { master, pool, Site } from "./site.ts";
import { parts, type Cases, type Workbench } from "./workbench.ts";

const masterAsFolder = "classes/system/kubernetes/master/init.yml";
const baseline = "known-findings";

async function openInTabs(workbench: Workbench, site: Site, files: string[]): Promise<void> {
  for (const file of files) {
    await workbench.open(site.inWorkspace(file));
    await workbench.command("View: Keep Editor");
    await workbench.find(".squiggly-warning, .squiggly-error").waitFor();
  }
}

/** Waits until the Problems view has the findings of the check command for the site, and returns them. */
async function agreesWithCheck(workbench: Workbench, site: Site): Promise<string> {
  const lines = site.run("check").matchAll(/^\S+:(\d+):\d+: .* \[([\w-]+)\]$/gm);
  const findings = [...lines].map(([, line = "", rule = ""]) => `${rule} ${line}`).sort();

  await workbench.command("Problems: Focus on Problems View");
  await workbench.find(parts.problemFilter).fill(`**/${site.inWorkspace("**")}`);
  await eventually(async () => {
    const rows = (await workbench.text(parts.problems)).matchAll(/([\w-]+)\W*\[Ln (\d+),/g);
    assert.deepEqual([...rows].map(([, rule = "", line = ""]) => `${rule} ${line}`).sort(), findings);
  });
  await workbench.command("View: Toggle Panel Visibility");
  return findings.join("\n");
}

async function migrate(workbench: Workbench, site: Site): Promise<void> {
  await workbench.open(site.inWorkspace(pool));
  await workbench.command("Pillar: Migrate the Model");
  await workbench.choose("enabled");
  await workbench.find(parts.tick).click();
  await workbench.sees(parts.notifications, /Migrated and saved/);
}

export const diskCases: Cases = {
  async "a class that is deleted under its tab is missed, and a migration leaves it gone"(workbench, vscode) {
    const site = new Site(vscode.model, "deleted");
    await openInTabs(workbench, site, [master, pool]);
    rmSync(site.onDisk(master));
    assert.match(await agreesWithCheck(workbench, site), /class-not-found/);
    await migrate(workbench, site);
    assert.ok(!existsSync(site.onDisk(master)), "the class is back");
  },

  async "a class that is moved under its tab is no duplicate, and is migrated in its new place"(workbench, vscode) {
    const site = new Site(vscode.model, "moved");
    await openInTabs(workbench, site, [master, pool]);
    mkdirSync(path.dirname(site.onDisk(masterAsFolder)));
    // The comment moves the finding, so that the diagnostics from before the move do not pass.
    site.write(masterAsFolder, `# moved\n${site.read(master)}`);
    rmSync(site.onDisk(master));
    assert.doesNotMatch(await agreesWithCheck(workbench, site), /duplicate-class/);
    await migrate(workbench, site);
    assert.match(site.read(masterAsFolder), /enabled: true/);
    assert.ok(!existsSync(site.onDisk(master)), "the class is back");
  },

  async "a baseline that appears on disk hides its findings"(workbench, vscode) {
    const site = new Site(vscode.model, "baselined");
    site.run("check", "--write-baseline", "aside.txt");
    site.write(".k8s-pillar-ls.yml", `baseline: ${baseline}\n`);
    await workbench.open(site.inWorkspace(pool));
    await workbench.find(".squiggly-warning").waitFor();
    renameSync(site.onDisk("aside.txt"), site.onDisk(baseline));
    assert.equal(await agreesWithCheck(workbench, site), "");
    await workbench.find(".squiggly-warning").waitFor({ state: "hidden" });
  },

  async "a .sls file that appears on disk is checked"(workbench, vscode) {
    const site = new Site(vscode.model, "new-pillar");
    mkdirSync(site.onDisk("pillar"));
    await openInTabs(workbench, site, [pool]);
    site.write("pillar/network.sls", "kubernetes:\n  pool:\n    network:\n      cnis: [calcio]\n");
    assert.match(await agreesWithCheck(workbench, site), /unknown-cni 4/);
  },
};
