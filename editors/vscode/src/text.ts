/** Keeps model text from becoming a link or an icon, as `[text](target)` and `$(name)` do in messages and labels. */
export function plain(text: string): string {
  return text.replaceAll("](", "] (").replaceAll("$(", "$ (").replace(/\s*[\r\n]\s*/g, " ");
}

export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? "" : "s"}`;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
