// Drives the VS Code window in Chromium, with keys and clicks as a user would.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import * as path from "node:path";
import { chromium, type Locator, type Page } from "playwright-core";
import type { CodeServer } from "./codeServer.ts";
import { briefly, eventually, patience } from "./eventually.ts";

export type Cases = Record<string, (workbench: Workbench, vscode: CodeServer) => Promise<void>>;

export const parts = {
  editor: ".editor-group-container.active .editor-instance .view-lines",
  sideEditor: ".editor-group-container:not(.active) .editor-instance .view-lines",
  tab: ".editor-group-container.active .tab.active",
  cursor: '[id="status.editor.selection"]',
  hover: ".monaco-hover:not(.hidden)",
  suggestions: ".suggest-widget.visible .monaco-list-row",
  actions: ".action-widget .monaco-list-row",
  choices: ".quick-input-list .monaco-list-row",
  lenses: ".editor-group-container.active .codelens-decoration",
  notifications: ".notification-toast",
  problems: ".markers-panel .marker-message-line",
  problemFilter: ".panel .viewpane-filter input",
  explorer: ".explorer-folders-view .monaco-list-row",
  nodesButton: '.activitybar .action-label[aria-label="Pillar"]',
  nodes: ".sidebar .customview-tree .monaco-list-row",
  tick: '.editor-actions [aria-label="Apply the Migration"]',
  status: '.statusbar-item[id="k8s-pillar-ls.k8s-pillar-ls.node"]',
};

function findChromium(): string {
  const onPath = (process.env.PATH ?? "").split(path.delimiter).map((folder) => path.join(folder, "chromium"));
  const found = process.env.CHROMIUM ?? onPath.find((candidate) => existsSync(candidate));
  assert.ok(found, "chromium is not on PATH; install it, or name it in CHROMIUM");
  return found;
}

/** Opens the model in VS Code, and ends every process afterwards. */
export async function withWorkbench(
  vscode: CodeServer,
  options: { settings?: object; width: number; height: number },
  use: (workbench: Workbench) => Promise<void>,
): Promise<void> {
  try {
    const address = await vscode.start(options.settings);
    const browser = await chromium.launch({ executablePath: findChromium(), args: ["--disable-gpu", "--disable-quic"] });
    try {
      const { width, height } = options;
      const page = await browser.newPage({ viewport: { width, height }, reducedMotion: "reduce" });
      page.setDefaultTimeout(patience);
      await page.goto(`http://${address}/?folder=${encodeURIComponent(vscode.model)}`);
      await page.locator(parts.explorer).first().waitFor();
      await use(new Workbench(page, vscode.model));
    } finally {
      await browser.close();
    }
  } finally {
    await vscode.stop();
  }
}

export class Workbench {
  readonly page: Page;
  private readonly model: string;

  constructor(page: Page, model: string) {
    this.page = page;
    this.model = model;
  }

  find(selector: string, hasText?: string | RegExp): Locator {
    return this.page.locator(selector, { hasText }).filter({ visible: true }).first();
  }

  async text(selector: string): Promise<string> {
    const texts = await this.page.locator(selector).filter({ visible: true }).allInnerTexts();
    return texts.join("\n").replaceAll("\u00a0", " ");
  }

  async sees(selector: string, pattern: RegExp): Promise<void> {
    await eventually(async () => {
      assert.match(await this.text(selector), pattern);
    });
  }

  async seesNo(selector: string, pattern: RegExp): Promise<void> {
    await eventually(async () => {
      assert.doesNotMatch(await this.text(selector), pattern);
    });
  }

  async press(...keys: string[]): Promise<void> {
    for (const key of keys) {
      await this.page.keyboard.press(key);
    }
  }

  async type(text: string): Promise<void> {
    await this.page.keyboard.type(text);
  }

  /** Types into the picker that is open, and takes the row that has the label. */
  async choose(label: string, query = label): Promise<void> {
    await this.find(".quick-input-box input").fill(query);
    await this.find(parts.choices, label).click();
  }

  async command(title: string): Promise<void> {
    await this.press("F1");
    await this.choose(title, `>${title}`);
  }

  async open(file: string, line = 1, column = 1): Promise<void> {
    await this.press("F1");
    await this.choose(path.basename(file), `${path.join(this.model, file)}:${line}:${column}`);
    await this.find(`.editor-group-container.active .monaco-editor.focused[data-uri$="${file.replace("..", "")}"]`).waitFor();
    await this.sees(parts.cursor, new RegExp(`Ln ${line}, Col ${column}\\b`));
  }

  async answer(notification: RegExp, button: string): Promise<void> {
    await this.find(parts.notifications, notification).getByRole("button", { name: button, exact: true }).click();
  }

  /** Chooses from the menu of code actions at the cursor. */
  async act(title: string): Promise<void> {
    // New diagnostics make VS Code drop the request.
    await eventually(async () => {
      await this.press("Control+.");
      await this.find(parts.actions, title).waitFor(briefly);
    });
    await eventually(async () => {
      await this.press("ArrowDown");
      assert.match(await this.text(`${parts.actions}.focused`), new RegExp(title));
    });
    await this.press("Enter");
  }

  /** Asks again until the hover is there, since a template reaches the server a moment after it opens. */
  async hoverShows(pattern: RegExp): Promise<void> {
    await eventually(async () => {
      if (!pattern.test(await this.text(parts.hover))) {
        await this.command("Show or Focus Hover");
        await this.find(parts.hover).waitFor(briefly);
      }
      assert.match(await this.text(parts.hover), pattern);
    });
  }

  async rename(name: string): Promise<void> {
    await this.press("F2");
    await this.find(".rename-box input").fill(name);
    await this.press("Enter");
  }

  /** Opens a folder beside the model in place of the one that is open. */
  async openFolder(name: string): Promise<void> {
    const address = new URL(this.page.url());
    address.searchParams.set("folder", path.join(this.model, "..", name));
    await this.page.goto(address.href);
    await this.find(parts.explorer).waitFor();
  }

  async reload(): Promise<void> {
    const loaded = this.page.waitForEvent("load");
    await this.command("Developer: Reload Window");
    await loaded;
  }

  /** Discards unsaved edits, and closes every editor and notification. */
  async reset(): Promise<void> {
    await this.press("Escape", "Escape");
    for (let open; (open = await this.page.locator(".tabs-container .tab").count()) > 0; ) {
      await this.command("View: Revert and Close Editor");
      await eventually(async () => {
        assert.ok((await this.page.locator(".tabs-container .tab").count()) < open, "an editor stays open");
      });
    }
    await this.command("Notifications: Clear All Notifications");
  }
}
