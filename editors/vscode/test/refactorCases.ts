import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { briefly, eventually } from "./eventually.ts";
import { defaults, edgeCompute, master, pool, Site } from "./site.ts";
import { parts, type Cases, type Workbench } from "./workbench.ts";

/** Waits until the files on disk have no broken include, and no tab has unsaved changes. */
async function isSound(workbench: Workbench, site: Site): Promise<void> {
  await eventually(async () => {
    assert.doesNotMatch(site.run("check"), /error/);
    assert.equal(await workbench.text(".tab.dirty"), "");
  });
  assert.doesNotMatch(await workbench.text(parts.notifications), /do not follow/);
}

/** Renames the open file, or its folder. */
async function renameInExplorer(workbench: Workbench, what: "file" | "folder", name: string): Promise<void> {
  // The explorer drops a rename that begins while it catches up with the disk.
  await eventually(async () => {
    await workbench.command("File: Reveal Active File in Explorer View");
    await workbench.find(".explorer-folders-view .monaco-list:focus").waitFor(briefly);
    await workbench.press(...(what === "folder" ? ["ArrowLeft", "F2"] : ["F2"]));
    await workbench.find(".explorer-folders-view input").fill(name, briefly);
  });
  await workbench.press("Enter");
}

export const refactorCases: Cases = {
  async "a value is overridden here, and a literal becomes a parameter"(workbench, vscode) {
    const site = new Site(vscode.model, "refactored");
    await workbench.open(site.inWorkspace(pool), 16, 22);
    await workbench.sees(parts.lenses, /include this class/);
    await workbench.act("Extract the parameter kubernetes_members_port");
    await workbench.sees(parts.editor, /kubernetes_members_port: 2379/);
    await workbench.open(site.inWorkspace(pool), 14, 27);
    await workbench.act("Override _param:pod_mtu here");
    await workbench.sees(parts.editor, /pod_mtu: 1500/);
  },

  async "a quick fix deletes a class that no node includes"(workbench, vscode) {
    const site = new Site(vscode.model, "deleted");
    const spare = "classes/cluster/prod/spare.yml";
    site.write(spare, "parameters:\n  spare: 1\n");
    await workbench.open(site.inWorkspace(spare));
    await workbench.sees(parts.lenses, /No node includes this class/);
    await workbench.act("Delete");
    await eventually(() => {
      assert.ok(!existsSync(site.onDisk(spare)));
    });
    await workbench.seesNo(".tab", /spare\.yml/);
  },

  async "renaming an include moves the class once, and leaves no empty folder"(workbench, vscode) {
    const site = new Site(vscode.model, "renamed");
    site.write("classes/system/reclass/control_node.yml", `classes: [..kubernetes.defaults]\n${site.read("classes/system/reclass/control_node.yml")}`);
    await workbench.open(site.inWorkspace("classes/cluster/edge/infra/config.yml"), 2, 5);
    await workbench.sees(parts.lenses, /this class/);
    await workbench.rename("system.nodes.first.control");
    await eventually(() => {
      assert.match(site.read("classes/system/nodes/first/control.yml"), /^classes: \[\S*kubernetes\.defaults\]/);
      assert.ok(!existsSync(site.onDisk("classes/system/reclass")));
    });
    await isSound(workbench, site);
  },

  async "renaming a cluster's class says what that changes, and asks"(workbench, vscode) {
    const site = new Site(vscode.model, "cluster");
    await workbench.open(site.inWorkspace(edgeCompute), 3, 5);
    await workbench.sees(parts.lenses, /this class/);
    await workbench.rename("cluster.rim");
    await workbench.answer(/cluster_name follows the folder/, "Move and Change the Values");
    await eventually(() => {
      assert.match(site.read("classes/cluster/rim/init.yml"), /cluster_name: rim/);
      assert.ok(!existsSync(site.onDisk("classes/cluster/edge")));
    });
    await isSound(workbench, site);
  },

  async "the includes follow a file and a folder that are renamed in the explorer"(workbench, vscode) {
    const site = new Site(vscode.model, "explorer");
    await workbench.open(site.inWorkspace(defaults));
    await workbench.sees(parts.lenses, /this class/);
    await renameInExplorer(workbench, "file", "base.yml");
    await workbench.page.getByText("Do not ask me again").click();
    await workbench.page.getByRole("button", { name: "OK", exact: true }).click();
    await eventually(() => {
      assert.match(site.read(pool), /- system\.kubernetes\.base/);
    });

    await workbench.open(site.inWorkspace(master));
    await renameInExplorer(workbench, "folder", "k8s");
    await eventually(() => {
      assert.match(site.read("classes/system/k8s/pool.yml"), /- system\.k8s\.base/);
    });
    await isSound(workbench, site);
  },
};
