import { mkdirSync } from "node:fs";
import { cases, prepare, settings } from "./cases.ts";
import { CodeServer } from "./codeServer.ts";
import { withWorkbench } from "./workbench.ts";

const failures = "../../dist/test-failures";
const wanted = new RegExp(process.env.CASE ?? "");
const chosen = Object.entries(cases).filter(([name]) => wanted.test(name));

const vscode = new CodeServer();
prepare(vscode);
let passed = 0;
await withWorkbench(vscode, { settings, width: 1500, height: 1100 }, async (workbench) => {
  for (const [index, [name, run]] of chosen.entries()) {
    try {
      await workbench.reset();
      await run(workbench, vscode);
      passed++;
      console.log(`ok    ${name}`);
    } catch (error) {
      console.log(`FAIL  ${name}\n`, error);
      mkdirSync(failures, { recursive: true });
      await workbench.page.screenshot({ path: `${failures}/${index + 1}.png` });
    }
  }
});

const failed = chosen.length - passed;
console.log(`${passed} passed, ${failed} failed`);
if (failed > 0 || passed === 0) {
  process.exitCode = 1;
}
