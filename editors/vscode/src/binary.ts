import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import * as path from "node:path";
import { promisify } from "node:util";
import { workspace } from "vscode";
import { serverName } from "./protocol";

export const pathSetting = "k8sPillar.server.path";

const suffix = process.platform === "win32" ? ".exe" : "";

/** Returns the absolute path of a server that runs, or throws an error that gives the remedy. */
export async function findBinary(extensionPath: string): Promise<string> {
  // VS Code withholds the value of an untrusted workspace: see restrictedConfigurations in package.json.
  const configured = workspace.getConfiguration().get(pathSetting, "").trim();
  const binary = configured ? resolve(configured) : path.join(extensionPath, "server", serverName + suffix);
  const fault = binary === undefined ? "was not found" : await faultOf(binary);
  if (binary !== undefined && fault === undefined) {
    return binary;
  }
  throw new Error(
    configured
      ? `The server ${configured} ${fault ?? ""}. Correct the setting ${pathSetting}, or clear it to use the server inside the extension.`
      : `The server inside the extension ${fault ?? ""}. Install the package for ${process.platform}-${process.arch}, or name a ${serverName} binary in the setting ${pathSetting}.`,
  );
}

// The system's own search could end in the current folder, and so let an untrusted workspace supply the binary.
function resolve(configured: string): string | undefined {
  if (path.isAbsolute(configured)) {
    return configured;
  }
  if (/^~[/\\]/.test(configured)) {
    return path.join(homedir(), configured.slice(2));
  }
  if (path.basename(configured) !== configured) {
    const folder = workspace.workspaceFolders?.[0];
    return folder && workspace.isTrusted ? path.join(folder.uri.fsPath, configured) : undefined;
  }
  return (process.env.PATH ?? "")
    .split(path.delimiter)
    .filter((folder) => path.isAbsolute(folder))
    .map((folder) => path.join(folder, configured.endsWith(suffix) ? configured : configured + suffix))
    .find((candidate) => existsSync(candidate));
}

async function faultOf(binary: string): Promise<string | undefined> {
  try {
    const { stdout } = await promisify(execFile)(binary, ["version"], { timeout: 30_000 });
    return stdout.startsWith(`${serverName} `) ? undefined : `is not ${serverName}`;
  } catch (error) {
    const { code } = error as { code?: unknown };
    return code === "ENOENT" ? "was not found" : code === "EACCES" ? "is not an executable file" : "does not run";
  }
}
