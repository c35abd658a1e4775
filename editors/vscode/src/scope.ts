// Which documents are worth asking the server about. The server decides which of them are its business.

import * as path from "node:path";
import { languages, Range, type TextDocument } from "vscode";

// By name as well as by language, since other extensions claim these files for languages of their own.
export const documentSelector = [
  { scheme: "file", language: "yaml" },
  { scheme: "file", pattern: "**/*.{yml,yaml,sls}" },
];

const linesToSearch = 500;

export function isYaml(document: TextDocument): boolean {
  return languages.match(documentSelector, document) > 0;
}

/** A formula's template may have any name and language. */
export function hasJinjaTag(document: TextDocument): boolean {
  return document.uri.scheme === "file" && /\{[{%]/.test(document.getText(new Range(0, 0, linesToSearch, 0)));
}

export function isWithin(folder: string, file: string): boolean {
  const relative = path.relative(folder, file);
  return relative.split(path.sep)[0] !== ".." && !path.isAbsolute(relative);
}
