// Leads the edits of code actions, rename and moved files to the guard. The language client would drop their digests.

import { commands, window } from "vscode";
import {
  CodeActionRequest,
  CodeActionResolveRequest,
  RenameRequest,
  WillRenameFilesRequest,
  type CodeAction as ServerAction,
  type LanguageClient,
  type Middleware,
} from "vscode-languageclient/node";
import { applyEdit, checkEdit, checkFollowingEdit } from "./editGuard";
import { messageOf, plain } from "./text";

export const runActionCommand = "k8sPillar.runAction";

export function editMiddleware(currentClient: () => LanguageClient): Middleware {
  return {
    async provideCodeActions(document, range, context, token) {
      const client = currentClient();
      const params = {
        textDocument: client.code2ProtocolConverter.asTextDocumentIdentifier(document),
        range: client.code2ProtocolConverter.asRange(range),
        context: client.code2ProtocolConverter.asCodeActionContextSync(context),
      };
      try {
        const actions = (await client.sendRequest(CodeActionRequest.type, params, token)) ?? [];
        return await client.protocol2CodeConverter.asCodeActionResult((actions as ServerAction[]).map(asCommand), token);
      } catch (error) {
        return client.handleFailedRequest(CodeActionRequest.type, token, error, null);
      }
    },

    // runAction resolves it, since VS Code would not show why that failed.
    resolveCodeAction: (action) => action,

    // VS Code also asks for renames that it only previews, so this must not apply the edit itself.
    async provideRenameEdits(document, position, newName, token) {
      const client = currentClient();
      const params = { ...client.code2ProtocolConverter.asTextDocumentPositionParams(document, position), newName };
      try {
        const edit = await client.sendRequest(RenameRequest.type, params, token);
        return edit && (await checkEdit(edit));
      } catch (error) {
        throw new Error(plain(`Pillar: ${messageOf(error)}`), { cause: error });
      }
    },

    workspace: {
      async willRenameFiles(event) {
        const client = currentClient();
        try {
          const edit = await client.sendRequest(WillRenameFilesRequest.type, client.code2ProtocolConverter.asWillRenameFilesParams(event), event.token);
          return edit && (await checkFollowingEdit(edit, event.files.map(({ oldUri }) => oldUri)));
        } catch (error) {
          // VS Code moves the files all the same.
          void window.showWarningMessage(plain(`Pillar: the includes do not follow, so you may want to undo this move: ${messageOf(error)}`));
          return undefined;
        }
      },
    },
  };
}

/** VS Code applies the edit of an action unchecked, so the action gets a command in its place. */
function asCommand(action: ServerAction): ServerAction {
  const command = { title: action.title, command: runActionCommand, arguments: [action] };
  return { ...action, edit: undefined, command };
}

export async function runAction(client: LanguageClient, listed: ServerAction): Promise<void> {
  const needsResolving = !listed.edit && resolvesActions(client);
  const { edit, command } = needsResolving ? await client.sendRequest(CodeActionResolveRequest.type, listed) : listed;
  if (edit) {
    await applyEdit(edit);
  }
  if (command) {
    const args: unknown[] = command.arguments ?? [];
    await commands.executeCommand(command.command, ...args);
  }
}

function resolvesActions(client: LanguageClient): boolean {
  const provider = client.initializeResult?.capabilities.codeActionProvider;
  return typeof provider === "object" && provider.resolveProvider === true;
}
