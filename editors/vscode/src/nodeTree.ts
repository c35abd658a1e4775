// The side view: clusters, their nodes, and each node's classes in merge order.

import { basename } from "node:path";
import { commands, Disposable, EventEmitter, Range, ThemeIcon, TreeItem, TreeItemCollapsibleState, Uri, window, type Command } from "vscode";
import type { Models } from "./models";
import { origins } from "./nodePicker";
import type { MergedClass, ModelNode, ModelStatus } from "./protocol";
import type { Server } from "./server";
import { count, messageOf, plain } from "./text";

/** The server reports after each keystroke, and the tree need not keep up with that. */
const pauseMilliseconds = 300;

/** An id keeps a row open while the tree is renewed. */
class Row extends TreeItem {
  constructor(
    label: string,
    icon: string,
    id?: string,
    readonly children?: () => Promise<Row[]> | Row[],
  ) {
    super(plain(label), children ? TreeItemCollapsibleState.Collapsed : TreeItemCollapsibleState.None);
    this.id = id;
    this.iconPath = new ThemeIcon(icon);
  }
}

/** The commands of the view's buttons get this. */
export class NodeRow extends Row {
  readonly root: Uri;
  readonly node: string;

  constructor(server: Server, model: ModelStatus, node: ModelNode) {
    const root = Uri.parse(model.root);
    const isPinned = node.name === model.pinned;
    super(node.name, isPinned ? "pinned" : "server", `${model.root} node ${node.name}`, async () => {
      const { classes } = await server.execute("listClasses", root, node.name);
      return [...classes.map(classRow), ownRow(node, classes.length)];
    });
    this.root = root;
    this.node = node.name;
    this.contextValue = isPinned ? "pinnedNode" : "node";
    this.description = isPinned ? "pinned" : undefined;
  }
}

export function showNodeTree(server: Server, models: Models): Disposable {
  const changes = new EventEmitter<void>();
  const shownModels = (): ModelStatus[] => models.all().filter((model) => model.nodes > 0 || model.fault);
  const view = window.createTreeView<Row>("k8sPillar.nodes", {
    showCollapseAll: true,
    treeDataProvider: {
      onDidChangeTreeData: changes.event,
      getTreeItem: (row) => row,
      async getChildren(row) {
        try {
          return await (row ? row.children?.() : topRows(server, shownModels()));
        } catch (error) {
          return [new Row(messageOf(error), "warning")];
        }
      },
    },
  });
  let timer: NodeJS.Timeout | undefined;
  const renew = (): void => {
    void commands.executeCommand("setContext", "k8sPillar.hasNodes", shownModels().length > 0);
    changes.fire();
  };
  return Disposable.from(
    view,
    models.onChange(() => {
      clearTimeout(timer);
      timer = setTimeout(renew, pauseMilliseconds);
    }),
  );
}

function topRows(server: Server, models: ModelStatus[]): Promise<Row[]> | Row[] {
  if (models.length === 1 && models[0]) {
    return rowsOfModel(server, models[0]);
  }
  return models.map((model) => {
    const folder = Uri.parse(model.root).fsPath;
    const row = new Row(basename(folder), "root-folder", model.root, () => rowsOfModel(server, model));
    row.tooltip = folder;
    return row;
  });
}

async function rowsOfModel(server: Server, model: ModelStatus): Promise<Row[]> {
  const byCluster = new Map<string, ModelNode[]>();
  for (const node of (await server.execute("listNodes", Uri.parse(model.root))).nodes) {
    const members = byCluster.get(node.cluster) ?? [];
    members.push(node);
    byCluster.set(node.cluster, members);
  }
  const rowsOf = (cluster: string): NodeRow[] => byCluster.get(cluster)?.map((node) => new NodeRow(server, model, node)) ?? [];
  const clusters = [...byCluster.keys()].filter(Boolean).sort();
  const clusterRows = clusters.map((cluster) => {
    const row = new Row(cluster, "server-environment", `${model.root} cluster ${cluster}`, () => rowsOf(cluster));
    row.description = count(byCluster.get(cluster)?.length ?? 0, "node");
    return row;
  });
  return [...clusterRows, ...rowsOf("")];
}

function classRow({ name, uri, includedBy }: MergedClass, index: number): Row {
  const row = new Row(name, "symbol-class");
  row.description = `${index + 1}`;
  row.tooltip = `Included by ${includedBy}. A later class overrides an earlier one.`;
  row.command = opening(uri, 0);
  return row;
}

/** The node's own file or entry has the last word. */
function ownRow(node: ModelNode, classCount: number): Row {
  const row = new Row(`itself (${origins[node.origin] ?? node.origin})`, "file");
  row.description = `${classCount + 1}`;
  row.command = opening(node.place.uri, node.place.range.start.line);
  return row;
}

function opening(uri: string, line: number): Command {
  return { title: "Open", command: "vscode.open", arguments: [Uri.parse(uri), { selection: new Range(line, 0, line, 0) }] };
}
