// The addresses of the read-only documents that the extension shows.

import { Uri } from "vscode";

export const pillarScheme = "k8s-pillar";
export const migrationScheme = "k8s-pillar-migration";

/** A view of one model. Its topic is a node or a layout. */
export interface View {
  root: Uri;
  topic: string;
  /** The path of a file that is deployed to the node, if the view is of one. */
  file?: string;
}

export function viewUri(scheme: string, title: string, { root, topic, file }: View): Uri {
  const query = new URLSearchParams({ root: root.toString(), topic, ...(file && { file }) }).toString();
  return Uri.from({ scheme, path: `/${title.replaceAll("/", "_")}`, query });
}

export function viewOf(uri: Uri): View {
  const query = new URLSearchParams(uri.query);
  return { root: Uri.parse(query.get("root") ?? ""), topic: query.get("topic") ?? "", file: query.get("file") ?? "" };
}

export function rootOfView(uri: Uri): Uri | undefined {
  return [pillarScheme, migrationScheme].includes(uri.scheme) ? viewOf(uri).root : undefined;
}
