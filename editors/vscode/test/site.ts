import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import * as path from "node:path";

export const example = "../../examples/site";

export const pool = "classes/system/kubernetes/pool.yml";
export const master = "classes/system/kubernetes/master.yml";
export const defaults = "classes/system/kubernetes/defaults.yml";
export const edgeCompute = "classes/cluster/edge/kubernetes/compute.yml";

/** A copy of the example model in a folder of the workspace, which one case has to itself. */
export class Site {
  private readonly workspace: string;
  private readonly folder: string;

  constructor(workspace: string, folder: string) {
    this.workspace = workspace;
    this.folder = folder;
    cpSync(example, this.onDisk("."), { recursive: true });
  }

  inWorkspace(file: string): string {
    return `${this.folder}/${file}`;
  }

  onDisk(file: string): string {
    return path.join(this.workspace, this.folder, file);
  }

  read(file: string): string {
    return readFileSync(this.onDisk(file), "utf8");
  }

  write(file: string, text: string): void {
    writeFileSync(this.onDisk(file), text);
  }

  /** Runs the product's command line in the model, and returns what it prints. */
  run(...args: string[]): string {
    const { status, stdout, stderr } = spawnSync(path.resolve("server/k8s-pillar-ls"), args, { cwd: this.onDisk("."), encoding: "utf8" });
    assert.ok(status === 0 || status === 1, stderr);
    return stdout;
  }

  /** Returns the text of every class, by its file. */
  texts(): Record<string, string> {
    const entries = readdirSync(this.onDisk("."), { recursive: true, encoding: "utf8" });
    const files = entries.filter((entry) => entry.endsWith(".yml"));
    return Object.fromEntries(files.map((file) => [file, this.read(file)]));
  }
}
