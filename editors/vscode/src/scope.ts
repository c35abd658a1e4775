// Which files are worth starting the server for. The server decides which of them are pillars.

import { existsSync } from "node:fs";
import * as path from "node:path";
import { languages, type TextDocument } from "vscode";

// By name as well as by language, since other extensions claim these files for languages of their own.
export const documentSelector = [
  { scheme: "file", language: "yaml" },
  { scheme: "file", pattern: "**/*.{yml,yaml,sls}" },
];

const rootMarkers = ["classes", "reclass-config.yml", ".k8s-pillar-ls.yml"];

export function isInModel(folder: string): boolean {
  const parent = path.dirname(folder);
  return rootMarkers.some((marker) => existsSync(path.join(folder, marker))) || (parent !== folder && isInModel(parent));
}

export function mayBePillar(document: TextDocument): boolean {
  const file = document.uri.fsPath;
  return languages.match(documentSelector, document) > 0 && (file.endsWith(".sls") || isInModel(path.dirname(file)));
}

export function isWithin(folder: string, file: string): boolean {
  const relative = path.relative(folder, file);
  return relative.split(path.sep)[0] !== ".." && !path.isAbsolute(relative);
}
