import { Disposable, Uri, type Memento } from "vscode";
import type { Models } from "./models";
import type { Server } from "./server";
import { messageOf } from "./text";

/** A pin lives in the server, and so would be lost when that or the window starts again. */
export function keepPins(server: Server, models: Models, memory: Memento): Disposable {
  const keyOf = (root: string): string => `pin ${root}`;
  return Disposable.from(
    models.onArrival(({ root }) => {
      const node = memory.get<string>(keyOf(root));
      if (node) {
        server.execute("pinNode", Uri.parse(root), node).catch((error: unknown) => {
          server.log.warn(`Could not pin ${node} again: ${messageOf(error)}`);
        });
      }
    }),
    models.onUpdate(({ root, pinned, idlePin }) => void memory.update(keyOf(root), idlePin ?? pinned)),
  );
}
