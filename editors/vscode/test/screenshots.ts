// Takes pictures of the extension on the example model, into the folder that the argument names.

import assert from "node:assert/strict";
import * as path from "node:path";
import { CodeServer } from "./codeServer.ts";
import { parts, withWorkbench } from "./workbench.ts";

const pool = "classes/system/kubernetes/pool.yml";
const scrollbarWidth = 16;

const settings = {
  "workbench.colorTheme": "Default Dark Modern",
  "editor.minimap.enabled": false,
  "editor.stickyScroll.enabled": false,
  "editor.hover.above": false,
};

await withWorkbench(new CodeServer(), { settings, width: 1400, height: 620 }, async (workbench) => {
  const shoot = async (name: string, height = 460): Promise<void> => {
    const file = path.join(process.argv[2] ?? ".", `${name}.png`);
    const editor = await workbench.find(".part.editor").boundingBox();
    assert.ok(editor);
    await workbench.page.screenshot({ path: file, animations: "disabled", clip: { x: 0, y: editor.y, width: editor.x + editor.width - scrollbarWidth, height } });
  };
  await workbench.find(parts.nodesButton).click();
  await workbench.find(parts.nodes, "prod").click();
  await workbench.find(parts.nodes, "cmp01.prod").click({ position: { x: 60, y: 10 } });
  await workbench.sees(parts.nodes, /itself/);
  await workbench.open(pool, 12, 27);
  await workbench.sees(parts.editor, /v2\.6\.12/);
  await workbench.sees(parts.lenses, /Pin a node/);
  await shoot("hints");

  await workbench.command("Show or Focus Hover");
  await workbench.sees(parts.hover, /1450/);
  await shoot("hover");

  await workbench.press("Escape");
  await workbench.open(pool, 8, 11);
  await workbench.press("Control+.");
  await workbench.sees(parts.actions, /Migrate/);
  await shoot("quick-fix");

  await workbench.press("Escape");
  await workbench.open(pool, 12, 1);
  await workbench.press("End", "Enter");
  await workbench.type("etcd_host: ${_param:");
  await workbench.sees(parts.suggestions, /cluster_domain/);
  await shoot("completion", 510);
});
