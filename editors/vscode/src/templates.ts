import { Disposable, workspace, type TextDocument } from "vscode";
import {
  DefinitionRequest,
  DidChangeTextDocumentNotification,
  DidCloseTextDocumentNotification,
  DidOpenTextDocumentNotification,
  HoverRequest,
  TextDocumentSyncKind,
  type LanguageClient,
} from "vscode-languageclient/node";
import type { Models } from "./models";
import { hasJinjaTag, isYaml } from "./scope";
import type { Server } from "./server";
import { messageOf } from "./text";

/** Gives the server each open template of a formula. No selector can name those, so each is registered by its path. */
export function sendTemplates(server: Server, models: Models): Disposable {
  /** A server that starts again has forgotten what was registered. */
  let sent = new Set<string>();

  const offer = async (document: TextDocument): Promise<void> => {
    const path = document.uri.fsPath;
    if (isYaml(document) || sent.has(path) || !hasJinjaTag(document) || !(await server.knows(path, models.roots()))) {
      return;
    }
    const client = await server.running();
    if (!sent.has(path)) {
      sent.add(path);
      register(client, path);
    }
  };
  const offerQuietly = (document: TextDocument): void => {
    offer(document).catch((error: unknown) => {
      server.log.warn(messageOf(error));
    });
  };
  const offerAll = (): void => {
    workspace.textDocuments.forEach(offerQuietly);
  };
  offerAll();
  return Disposable.from(
    workspace.onDidOpenTextDocument(offerQuietly),
    models.onArrival(offerAll),
    server.onHealth((health) => {
      if (health === "starting") {
        sent = new Set();
      }
    }),
  );
}

function register(client: LanguageClient, path: string): void {
  const documentSelector = [{ scheme: "file", pattern: path.replaceAll("\\", "/").replace(/[*?[{}]/g, "?") }];
  const registration = { id: path, registerOptions: { documentSelector } };
  client.getFeature(DidOpenTextDocumentNotification.method).register(registration);
  client.getFeature(DidCloseTextDocumentNotification.method).register(registration);
  client.getFeature(HoverRequest.method).register(registration);
  client.getFeature(DefinitionRequest.method).register(registration);
  // The whole text, since a change comes twice once the user makes the file's language YAML.
  client.getFeature(DidChangeTextDocumentNotification.method).register({ id: path, registerOptions: { documentSelector, syncKind: TextDocumentSyncKind.Full } });
}
