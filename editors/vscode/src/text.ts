/** Keeps model text from becoming a link or an icon, as `[text](target)` and `$(name)` do in messages and labels. */
export function plain(text: string): string {
  return text.replaceAll("](", "] (").replaceAll("$(", "$ (").replace(/\s*[\r\n]\s*/g, " ");
}

/** Breaks long lines at spaces, since editors do not wrap by default. */
export function wrap(text: string): string {
  return text.replace(/(?=.{97})(.{1,96}) /g, "$1\n    ");
}

export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? "" : "s"}`;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
