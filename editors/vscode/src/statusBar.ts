import { Disposable, StatusBarAlignment, ThemeColor, window, type StatusBarItem } from "vscode";
import type { Models } from "./models";
import type { ModelStatus } from "./protocol";
import type { Health, Server } from "./server";
import { count, plain } from "./text";

type Appearance = Pick<StatusBarItem, "text" | "command"> & { tooltip: string };

/** Shows the pinned node of the active file's model, or that the server is down. */
export function showStatusBar(server: Server, models: Models): Disposable {
  const item = window.createStatusBarItem("node", StatusBarAlignment.Right, 100);
  item.name = "Pillar Node";
  const update = (): void => {
    const subject = models.activeSubject();
    const appearance = subject && appearanceOf(server.health, models.holding(subject));
    if (!appearance) {
      item.hide();
      return;
    }
    Object.assign(item, appearance);
    item.backgroundColor = server.health === "failed" ? new ThemeColor("statusBarItem.errorBackground") : undefined;
    item.show();
  };
  return Disposable.from(item, server.onHealth(update), models.onChange(update), window.onDidChangeActiveTextEditor(update));
}

function appearanceOf(health: Health, model?: ModelStatus): Appearance | undefined {
  if (health === "failed") {
    return { text: "$(error) Pillar", tooltip: "The server is not running. Click to restart it.", command: "k8sPillar.restart" };
  }
  if (health === "starting") {
    return { text: "$(loading~spin) Pillar", tooltip: "The server is starting.", command: "k8sPillar.showLog" };
  }
  if (model?.fault) {
    return { text: "$(warning) Not checked", tooltip: `${model.fault}. Click to see the problems.`, command: "workbench.actions.view.problems" };
  }
  if (!model?.nodes) {
    return undefined;
  }
  const command = "k8sPillar.pickNode";
  if (model.idlePin) {
    const tooltip = `The pinned node ${model.idlePin} is gone, so values are those of all nodes. Click to pin another, or to unpin.`;
    return { text: `$(warning) ${count(model.nodes, "node")}, pinned one gone`, tooltip, command };
  }
  return model.pinned
    ? { text: `$(pinned) ${plain(model.pinned)}`, tooltip: "Values are those of this node. Click to pin another, or to unpin.", command }
    : { text: `$(server) ${count(model.nodes, "node")}`, tooltip: "Values are those of all nodes. Click to pin one.", command };
}
