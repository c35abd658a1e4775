// What the server adds to the language server protocol.

import { NotificationType, type Location, type WorkspaceEdit } from "vscode-languageclient/node";

export const serverName = "k8s-pillar-ls";

export interface ModelNode {
  name: string;
  origin: string;
  cluster: string;
  includesFile: boolean;
  /** Where its file or entry is. */
  place: Location;
}

export interface MergedClass {
  name: string;
  uri: string;
  includedBy: string;
}

export interface NodeList {
  root: string;
  pinned: string;
  nodes: ModelNode[];
}

/** The empty layout leaves the choice to the server, which fails if nothing says which layout is read. */
export type Layout = "" | "cnis" | "enabled";

export interface ServerEdit extends WorkspaceEdit {
  /** By URI, the digest of the text that the edit was made for. */
  texts?: Record<string, string>;
}

export interface MigrationPlan {
  files: number;
  complete: boolean;
  summary: string[];
  diff: string;
  edit: ServerEdit;
}

/** The server's commands, less their prefix. Each takes the URI of a file or folder of the model, then these arguments. */
export interface Commands {
  listNodes: { arguments: []; result: NodeList };
  listClasses: { arguments: [node: string]; result: { classes: MergedClass[] } };
  pinNode: { arguments: [node: string]; result: null };
  renderNode: { arguments: [node: string]; result: { node: string; text: string } };
  listDeployed: { arguments: [node: string]; result: { files: string[] } };
  renderDeployed: { arguments: [node: string, file: string]; result: { text: string } };
  planMigration: { arguments: [layout: Layout]; result: MigrationPlan };
}

export interface ModelStatus {
  root: string;
  pinned: string;
  nodes: number;
  /** A pinned name that no node has now. */
  idlePin?: string;
  /** Why the model cannot be checked. */
  fault?: string;
  isGone?: boolean;
}

export const statusNotification = new NotificationType<ModelStatus>(`${serverName}/status`);
