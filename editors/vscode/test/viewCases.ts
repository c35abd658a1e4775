// What the extension shows of the example model. Each case leaves the files and the pin as it found them.

import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import * as path from "node:path";
import { pool } from "./site.ts";
import { parts, type Cases } from "./workbench.ts";

const kubelet = "formulas/kubernetes/kubernetes/files/kubelet";

export const viewCases: Cases = {
  async "a template gives each node's value, also for unsaved text, and leads to the class"(workbench) {
    await workbench.open(kubelet, 8, 46);
    await workbench.hoverShows(/kubernetes:pool:network:calico:mtu[^]*1450[^]*1500/);
    await workbench.press("Escape", "Home", "Enter", "ArrowUp");
    await workbench.page.keyboard.insertText("{{ pool.apiserver.host }}");
    await workbench.open(kubelet, 8, 21);
    await workbench.hoverShows(/10\.10\.0\.11/);
    await workbench.press("Escape", "F12");
    await workbench.sees(parts.editor, /host: \$\{_param:kubernetes_api_address\}/);
  },

  async "the call hierarchy shows who includes a class"(workbench) {
    await workbench.open(pool, 5, 4);
    await workbench.sees(parts.lenses, /include this class/);
    await workbench.command("Calls: Show Call Hierarchy");
    await workbench.sees(".sidebar .monaco-list-row", /system\.kubernetes\.pool[^]*cluster\.edge\.kubernetes\.compute/);
    await workbench.command("View: Show Explorer");
  },

  async "the side view lists a node's classes in merge order, pins it, and opens its pillar and files"(workbench) {
    await workbench.find(parts.nodesButton).click();
    await workbench.find(parts.nodes, /prod\s*5 nodes/).click();
    const node = workbench.find(parts.nodes, "cmp01.prod.example.org");
    const button = async (name: string): Promise<void> => {
      await node.hover();
      await node.getByRole("button", { name }).click();
    };
    await node.click({ position: { x: 60, y: 10 } });
    await workbench.sees(parts.nodes, /service\.kubernetes\.pool\s*1[^]*defaults\s*2[^]*system\.kubernetes\.pool\s*3[^]*cluster\.prod\s*4/);
    await workbench.find(parts.nodes, "system.kubernetes.defaults").click();
    await workbench.sees(parts.tab, /defaults\.yml/);
    await workbench.find(parts.nodes, "itself (reclass:storage)").click();
    await workbench.sees(parts.cursor, /Ln 10,/);

    await button("Pin This Node");
    await workbench.sees(parts.status, /cmp01\.prod/);
    await button("Show Rendered Pillar");
    await workbench.sees(parts.sideEditor, /pod_mtu: 1450/);
    await button("Show a Deployed File");
    await workbench.choose("/etc/default/kubelet");
    await workbench.sees(parts.sideEditor, /mtu=1450/);
    await button("Unpin the Node");
    await workbench.sees(parts.status, /9 nodes/);
    await workbench.command("View: Show Explorer");
  },

  async "the status bar does not claim a pin whose node is gone"(workbench) {
    await workbench.open("classes/cluster/prod/infra/config.yml", 17, 20);
    await workbench.command("Pillar: Pin a Node");
    await workbench.choose("cmp03.prod.example.org");
    await workbench.sees(parts.status, /cmp03/);
    await workbench.press("Delete", "2");
    await workbench.sees(parts.status, /8 nodes, pinned one gone/);
    await workbench.press("Backspace", "3");
    await workbench.sees(parts.status, /cmp03/);
    await workbench.command("Pillar: Unpin the Node");
    await workbench.sees(parts.status, /9 nodes/);
  },

  async "the pillar and the status bar say so while the config is broken"(workbench, vscode) {
    await workbench.open(pool);
    await workbench.command("Pillar: Show Rendered Pillar");
    await workbench.choose("cmp01.prod.example.org");
    await workbench.sees(parts.sideEditor, /pod_mtu: 1450/);
    vscode.write(".k8s-pillar-ls.yml", "rulez: {}\n");
    try {
      await workbench.sees(parts.sideEditor, /Cannot render:[^]*rulez/);
      assert.doesNotMatch(await workbench.text(parts.sideEditor), /1450/);
      await workbench.sees(parts.status, /Not checked/);
    } finally {
      rmSync(path.join(vscode.model, ".k8s-pillar-ls.yml"));
    }
    await workbench.sees(parts.sideEditor, /pod_mtu: 1450/);
  },
};
