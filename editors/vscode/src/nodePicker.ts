import { QuickPickItemKind, ThemeIcon, window, type QuickPickItem, type Uri } from "vscode";
import type { ModelNode, NodeList } from "./protocol";
import type { Server } from "./server";
import { plain } from "./text";

interface NodeItem extends QuickPickItem {
  node?: string;
}

export const origins: Record<string, string> = {
  file: "node file",
  master: "Salt master",
  storage: "reclass:storage",
  mapping: "class mapping",
};

/** Returns the name of the chosen node, "" for the choice to unpin, or undefined if the user declines. */
export async function pickNode(list: NodeList, placeHolder: string, offersUnpin = false): Promise<string | undefined> {
  if (list.nodes.length === 0) {
    throw new Error("this model has no nodes");
  }
  const own = list.nodes.filter((node) => node.includesFile);
  const others = list.nodes.filter((node) => !node.includesFile);
  const section = (label: string, nodes: ModelNode[]): NodeItem[] => [
    { label, kind: QuickPickItemKind.Separator },
    ...nodes.map((node) => itemFor(node, list.pinned)),
  ];
  const items = [...section("include this file", own), ...section(own.length > 0 ? "other nodes" : "", others)];
  if (offersUnpin && list.pinned) {
    items.unshift({ label: "All nodes", description: plain(`unpin ${list.pinned}`), iconPath: new ThemeIcon("layers"), node: "" });
  }
  return (await window.showQuickPick(items, { placeHolder, matchOnDescription: true }))?.node;
}

function itemFor(node: ModelNode, pinned: string): NodeItem {
  return {
    label: plain(node.name),
    description: plain([node.cluster, origins[node.origin]].filter(Boolean).join(" · ")),
    iconPath: new ThemeIcon(node.name === pinned ? "pinned" : "server"),
    node: node.name,
  };
}

/** Pins the given node, or else the one that the user picks. The empty name unpins. */
export async function pinNode(server: Server, subject: Uri, given?: string): Promise<void> {
  const node = given ?? (await pickNode(await server.execute("listNodes", subject), "Show values for which node?", true));
  if (node !== undefined) {
    await server.execute("pinNode", subject, node);
  }
}
