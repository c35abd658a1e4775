// The cases share one window and run in order; those that change files on disk or stop the server come last.

import assert from "node:assert/strict";
import type { CodeServer } from "./codeServer.ts";
import { diskCases } from "./diskCases.ts";
import { editCases, editSettings } from "./editCases.ts";
import { briefly, eventually } from "./eventually.ts";
import { refactorCases } from "./refactorCases.ts";
import { edgeCompute, master, pool, Site } from "./site.ts";
import { viewCases } from "./viewCases.ts";
import { parts, type Cases, type Workbench } from "./workbench.ts";

const prod = "classes/cluster/prod/init.yml";
const plainPillar = "kubernetes:\n  pool:\n    network:\n      cnis: [calcio]\n";

export const settings = { "files.associations": { "claimed.sls": "ini" }, ...editSettings };

export function prepare(vscode: CodeServer): void {
  // The workspace is untrusted until the case on trust, so the others pass only while this setting is ignored.
  vscode.write(".vscode/settings.json", JSON.stringify({ "k8sPillar.server.path": "tools/no-such-server" }));
  vscode.write("nodes/$(bug)[a](b).yml", "parameters:\n  role: spare\n");
}

async function pin(workbench: Workbench, node: string): Promise<void> {
  await workbench.find(parts.status, /node|example/).click();
  await workbench.find(parts.choices, new RegExp(`^${node}`)).click();
}

async function crash(vscode: CodeServer): Promise<void> {
  const [server] = vscode.languageServers();
  assert.ok(server, "no server is running");
  process.kill(server, "SIGKILL");
  await eventually(() => {
    assert.ok(!vscode.languageServers().includes(server));
  });
}

export const cases: Cases = {
  async "an untrusted workspace gets the server inside the extension"(workbench) {
    await workbench.sees(".statusbar", /Restricted Mode/);
    await workbench.open(pool);
    await workbench.sees(parts.status, /9 nodes/);
  },

  async "a diagnostic marks engine"(workbench) {
    await workbench.open(pool, 8, 11);
    await workbench.find(".squiggly-warning").waitFor();
    await workbench.hoverShows(/engine is deprecated[^]*deprecated-engine/);
  },

  async "hover gives the value on each group of nodes, and links to its line"(workbench) {
    await workbench.open(pool, 12, 27);
    await workbench.hoverShows(/1450[^]*1500/);
    await workbench.find(`${parts.hover} a`, "prod/init.yml").click();
    await workbench.sees(parts.editor, /cluster_name: prod/);
    await workbench.sees(parts.cursor, /Ln 9,/);
  },

  async "inlay hints and semantic tokens show in a plain scalar"(workbench) {
    await workbench.open(pool);
    await workbench.sees(parts.editor, /v2\.6\.12/);
    const styleOf = (text: RegExp) => workbench.find(`${parts.editor} span span`, text).getAttribute("class");
    assert.notEqual(await styleOf(/^pod_mtu$/), await styleOf(/^\/calico\/ctl:$/));
  },

  async "definition goes to the line that wins"(workbench) {
    await workbench.open(pool, 10, 40);
    await workbench.press("F12");
    await workbench.sees(parts.tab, /defaults\.yml/);
    await workbench.sees(parts.cursor, /Ln 3,/);
  },

  async "completion offers the CNIs that are not listed"(workbench) {
    await workbench.open(pool, 8, 9);
    await workbench.press("Shift+End");
    await workbench.type("cnis: [calico, ");
    await workbench.sees(parts.suggestions, /flannel/);
    assert.doesNotMatch(await workbench.text(`${parts.suggestions} .label-name`), /calico/);
    await workbench.find(parts.suggestions, "flannel").click();
    await workbench.sees(parts.editor, /cnis: \[calico, flannel\]/);
  },

  async "completion comes while typing in the middle of a reference"(workbench) {
    await workbench.open(pool, 12, 25);
    await workbench.press(...Array<string>(7).fill("Delete"));
    await workbench.type("calico_v");
    await workbench.find(parts.suggestions, /calico_version.*v2\.6\.12/).click();
    await workbench.sees(parts.editor, /mtu: \$\{_param:calico_version\}(?!\})/);
  },

  async "a pinned node decides the values"(workbench) {
    await workbench.open(pool);
    await pin(workbench, "ctl01.edge.example.org");
    await workbench.sees(parts.status, /ctl01\.edge\.example\.org/);
    await workbench.sees(parts.editor, /pod_mtu\}\W+1500\s*$/m);
    await workbench.find(`${parts.lenses} a`, "Unpin").click();
    await workbench.sees(parts.status, /9 nodes/);
    await workbench.seesNo(parts.editor, /pod_mtu\}\W+1500\s*$/m);
  },

  async "a node's name stays text"(workbench) {
    await workbench.open(pool);
    await workbench.find(`${parts.lenses} a`, "Pin a node").click();
    await workbench.choose("$ (bug)[a] (b)", "bug");
    await workbench.sees(parts.status, /\$ \(bug\)\[a\] \(b\)/);
    await workbench.command("Pillar: Unpin the Node");
    await workbench.sees(parts.status, /9 nodes/);
  },

  async "the rendered pillar follows an unsaved edit and hides secrets"(workbench) {
    await workbench.open(prod, 9, 14);
    await workbench.find(`${parts.lenses} a`, "Show rendered pillar").click();
    await workbench.choose("cmp01.prod.example.org");
    await workbench.sees(parts.sideEditor, /pod_mtu: 1450/);
    assert.match(await workbench.text(parts.sideEditor), /kubernetes_admin_password: (?!not-a-real)/);
    await workbench.open(prod, 9, 14);
    await workbench.press("Shift+End");
    await workbench.type("9000");
    await workbench.sees(parts.sideEditor, /pod_mtu: 9000/);
  },

  async "a deployed file follows an unsaved edit"(workbench) {
    await workbench.open(prod, 9, 14);
    await workbench.command("Pillar: Show a Deployed File");
    await workbench.choose("cmp01.prod.example.org");
    await workbench.choose("/etc/default/kubelet");
    await workbench.sees(parts.sideEditor, /mtu=1450/);
    await workbench.open(prod, 9, 14);
    await workbench.press("Shift+End");
    await workbench.type("9000");
    await workbench.sees(parts.sideEditor, /mtu=9000/);
  },

  ...viewCases,

  async "a .sls file is checked, whichever language claims it"(workbench, vscode) {
    vscode.write("../own.sls", plainPillar);
    vscode.write("../claimed.sls", plainPillar);
    for (const [file, language] of [["own.sls", /Salt/], ["claimed.sls", /Ini/]] as const) {
      await workbench.open(`../${file}`, 4, 16);
      await workbench.sees('[id="status.editor.mode"]', language);
      await workbench.find(".squiggly-error").waitFor();
      await workbench.hoverShows(/unknown-cni/);
      await workbench.press("Escape");
    }
  },

  async "rename changes and saves files that are not open"(workbench, vscode) {
    await workbench.open(pool, 10, 40);
    await workbench.rename("image_registry");
    await eventually(() => {
      assert.match(vscode.read("classes/system/kubernetes/defaults.yml"), / image_registry: registry\.example\.org/);
      assert.match(vscode.read(pool), /\$\{_param:image_registry\}\/calico\/cni/);
    });
  },

  async "the quick fix migrates the classes that override this one too"(workbench, vscode) {
    await workbench.open(pool, 8, 11);
    await workbench.find(".squiggly-warning").waitFor();
    await workbench.press("Control+.");
    await workbench.sees(`${parts.actions}.focused`, /Migrate to the cnis layout/);
    await workbench.press("Enter");
    await workbench.answer(/files/, "Show Details");
    await workbench.sees(parts.editor, /6 nodes/);
    await eventually(() => {
      assert.match(vscode.read(pool), / cnis: \[calico\]/);
      assert.match(vscode.read(edgeCompute), /~cnis: \[flannel\]/);
    });
  },

  async "the migration asks for the layout when nothing says which is read"(workbench, vscode) {
    await workbench.open(new Site(vscode.model, "no-evidence").inWorkspace(master));
    await workbench.command("Pillar: Migrate the Model");
    await workbench.sees(parts.choices, /enabled: formulas since 12 March 2018[^]*cnis: only formulas of 6 to 12 March 2018/);
    await workbench.choose("Automatic");
    await workbench.answer(/enabled.*since 12 March 2018.*cnis/, "enabled");
    await workbench.sees(parts.editor, /^\+ +enabled: true/m);
  },

  async "the migration is previewed, and not applied once it is stale"(workbench, vscode) {
    await workbench.open(master);
    const before = vscode.read(master);
    await workbench.command("Pillar: Migrate the Model");
    await workbench.choose("enabled");
    await workbench.sees(parts.editor, /^\+ +enabled: true/m);
    assert.equal(vscode.read(master), before);

    await workbench.open(master);
    await workbench.type("# moves every line down\n");
    await workbench.find(".tab", "Migration.diff").click();
    await workbench.find(`${parts.lenses} a`, "Apply this migration to 4 files").click();
    await workbench.sees(parts.notifications, /has changed since the preview/);
    assert.equal(vscode.read(master), before);

    await workbench.find(parts.tick).click();
    await workbench.sees(parts.notifications, /Migrated and saved 4 files/);
    await workbench.seesNo("body", /Apply this migration/);
    assert.match(vscode.read(master), /^# moves every line down\n[^]*calico:\n +enabled: true/);
    assert.match(vscode.read(edgeCompute), /calico:\n +enabled: false/);
  },

  ...editCases,
  ...refactorCases,
  ...diskCases,

  async "a crash keeps the pin, and the third gives the remedy"(workbench, vscode) {
    await workbench.open(pool);
    await pin(workbench, "ctl01.edge.example.org");
    await workbench.sees(parts.lenses, /Unpin/);
    const edge = "classes/cluster/edge/init.yml";
    const original = vscode.read(edge);
    for (const mtu of ["1401", "1402"]) {
      await crash(vscode);
      // Only a new server can show this value.
      vscode.write(edge, `${original}    pod_mtu: ${mtu}\n`);
      await workbench.sees(parts.editor, new RegExp(`pod_mtu\\}\\W+${mtu}\\s*$`, "m"));
      await workbench.sees(parts.status, /ctl01\.edge/);
    }
    await crash(vscode);
    await workbench.answer(/crashed 3 times/, "Restart");
    await workbench.sees(parts.status, /ctl01\.edge/);
  },

  async "a reload keeps the pin and the pillar's tab"(workbench) {
    await workbench.open(pool);
    await pin(workbench, "ctl01.edge.example.org");
    await workbench.sees(parts.status, /ctl01\.edge/);
    await workbench.command("Pillar: Show Rendered Pillar");
    await workbench.sees(parts.sideEditor, /cluster_name: edge/);
    await workbench.reload();
    await workbench.sees(parts.status, /ctl01\.edge/);
    await workbench.sees(parts.sideEditor, /cluster_name: edge/);
  },

  async "a restart replaces the server"(workbench, vscode) {
    const before = vscode.languageServers();
    await workbench.command("Pillar: Restart the Server");
    await eventually(() => {
      const after = vscode.languageServers();
      assert.equal(after.length, 1);
      assert.notDeepEqual(after, before);
    });
    await workbench.open(pool);
    await workbench.sees(parts.lenses, /Unpin ctl01\.edge/);
  },

  async "a trusted workspace chooses the binary, and a missing one gives the remedy"(workbench) {
    await workbench.command("Workspaces: Manage Workspace Trust");
    await workbench.page.getByRole("button", { name: "Trust", exact: true }).click();
    await workbench.sees(parts.notifications, /tools\/no-such-server was not found\. Correct the setting k8sPillar\.server\.path/);
  },

  async "the server starts for a Kapitan inventory before any file is open"(workbench, vscode) {
    vscode.write("../shop/.kapitan", "");
    vscode.write("../shop/inventory/classes/base.yml", "parameters:\n  replicas: 3\n");
    vscode.write("../shop/inventory/targets/eu.yaml", "classes: [base]\nparameters:\n  pods: ${replicas}\n  zone: ${regoin}\n");
    await workbench.openFolder("shop");
    await workbench.sees('[id="status.problems"]', /^\s*1\b/);
    await workbench.open("../shop/inventory/targets/eu.yaml");
    await workbench.sees(parts.editor, /replicas\}\W+3/);
  },

  async "the server does not start for other YAML, and does for a model that is opened beside it"(workbench, vscode) {
    vscode.write("../other/classes/compose.yml", "services: {}\n");
    await workbench.openFolder("other");
    await workbench.open("../other/classes/compose.yml");
    // VS Code cannot show a log in the moment in which the extension makes it.
    await eventually(async () => {
      await workbench.command("Pillar: Show the Server's Log");
      await workbench.find(".panel .view-lines").waitFor(briefly);
    });
    await workbench.sees(".panel", /compose\.yml\s*is\s+in\s+no\s+model/);
    assert.doesNotMatch(await workbench.text(".panel"), /Starting/);
    await workbench.open(pool);
    await workbench.sees(parts.status, /9 nodes/);
  },
};
