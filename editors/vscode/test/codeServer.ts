// Runs VS Code, as code-server, with the packaged extension and a copy of the example model.

import { execFileSync, spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import * as path from "node:path";
import { eventually } from "./eventually.ts";
import { example } from "./site.ts";

const quietSettings = {
  "chat.disableAIFeatures": true,
  "files.autoSave": "off",
  "security.workspace.trust.banner": "never",
  "security.workspace.trust.startupPrompt": "never",
  // A view that refreshes may take the focus, which would close a picker under the test's hands.
  "workbench.quickOpen.closeOnFocusLost": false,
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
};

function required(variable: string): string {
  const value = process.env[variable];
  if (!value) {
    throw new Error(`${variable} is not set; run this through make`);
  }
  return value;
}

export class CodeServer {
  readonly home = mkdtempSync(path.join(tmpdir(), "k8s-pillar-vscode-"));
  readonly model = path.join(this.home, "modèle du site");
  private process?: ChildProcess;

  constructor(source = example) {
    cpSync(source, this.model, { recursive: true });
  }

  /** Returns the host and port. */
  async start(settings: object = {}): Promise<string> {
    this.write("../data/User/settings.json", JSON.stringify({ ...quietSettings, ...settings }));
    const node = path.join(required("RIG"), "bin/node");
    const args = [
      // The wrapper script would take the wrong Node.
      path.join(required("RIG"), "share/code-server/out/node/entry.js"),
      ...["--config", path.join(this.home, "config.yaml")],
      ...["--user-data-dir", path.join(this.home, "data")],
      ...["--extensions-dir", path.join(this.home, "extensions")],
    ];
    const env = { PATH: process.env.PATH, HOME: this.home, EXTENSIONS_GALLERY: "{}" };
    execFileSync(node, [...args, "--install-extension", required("VSIX")], { env });

    const serving = ["--bind-addr", "127.0.0.1:0", "--auth", "none", "--disable-telemetry", "--disable-update-check"];
    const child = (this.process = spawn(node, [...args, ...serving], { env, stdio: ["ignore", "pipe", "ignore"] }));
    let output = "";
    child.stdout.on("data", (chunk: Buffer) => (output += chunk.toString()));
    return eventually(() => {
      const address = /listening on http:\/\/(127\.0\.0\.1:\d+)/.exec(output)?.[1];
      if (!address) {
        throw new Error(`code-server is not listening:\n${output}`);
      }
      return address;
    });
  }

  read(file: string): string {
    return readFileSync(path.join(this.model, file), "utf8");
  }

  write(file: string, text: string): void {
    mkdirSync(path.dirname(path.join(this.model, file)), { recursive: true });
    writeFileSync(path.join(this.model, file), text);
  }

  /** Returns the ids of the language servers that this VS Code runs. */
  languageServers(): number[] {
    return this.descendants().filter(({ command }) => command.endsWith("k8s-pillar-ls serve --stdio")).map(({ id }) => id);
  }

  /** Holds back the language server's answers until the action is done. */
  async whileServerIsBusy(action: () => Promise<void>): Promise<void> {
    const servers = this.languageServers();
    servers.forEach((id) => process.kill(id, "SIGSTOP"));
    try {
      await action();
    } finally {
      servers.forEach((id) => process.kill(id, "SIGCONT"));
    }
  }

  async stop(): Promise<void> {
    if (this.process?.exitCode === null) {
      const exited = once(this.process, "exit");
      // The extension host and the file watcher would outlive their parent.
      const descendants = this.descendants();
      this.process.kill("SIGKILL");
      for (const { id } of descendants) {
        try {
          process.kill(id, "SIGKILL");
        } catch {
          // It has ended with its parent.
        }
      }
      await exited;
    }
    rmSync(this.home, { recursive: true, force: true, maxRetries: 5 });
  }

  private descendants(): { id: number; command: string }[] {
    const table = execFileSync("ps", ["-A", "-ww", "-o", "pid=,ppid=,args="], { encoding: "utf8" });
    const processes = [...table.matchAll(/^ *(\d+) +(\d+) (.*)$/gm)].map(([, id, parent, command = ""]) => ({
      id: Number(id),
      parent: Number(parent),
      command,
    }));
    const below = (ancestor?: number): typeof processes =>
      processes.filter(({ parent }) => parent === ancestor).flatMap((child) => [child, ...below(child.id)]);
    return below(this.process?.pid);
  }
}
