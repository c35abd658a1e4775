import { mkdirSync } from "node:fs";
import { cases, prepare, settings } from "./cases";
import { CodeServer } from "./codeServer";
import { withWorkbench } from "./workbench";

const failures = "../../dist/test-failures";

async function main(): Promise<void> {
  const vscode = new CodeServer();
  prepare(vscode);
  let passed = 0;
  try {
    await withWorkbench(vscode, { settings, width: 1500, height: 1100 }, async (workbench) => {
      for (const [index, [name, run]] of Object.entries(cases).entries()) {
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
  } catch (error) {
    console.log(error);
    process.exitCode = 1;
  }
  const failed = Object.keys(cases).length - passed;
  console.log(`${passed} passed, ${failed} failed`);
  if (failed > 0) {
    process.exitCode = 1;
  }
}

void main();
