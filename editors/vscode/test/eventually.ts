import { setTimeout } from "node:timers/promises";

/** Only a failing test waits this long. */
export const patience = Number(process.env.PATIENCE_SECONDS ?? 60) * 1000;

/** The wait for a step that is tried again. */
export const briefly = { timeout: 2000 };

/** Repeats an attempt until it does not throw. */
export async function eventually<Result>(attempt: () => Result | Promise<Result>): Promise<Result> {
  const deadline = Date.now() + patience;
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      if (Date.now() > deadline) {
        throw error;
      }
      await setTimeout(100);
    }
  }
}
