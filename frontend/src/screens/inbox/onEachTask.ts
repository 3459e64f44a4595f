/** Acts on an item's tasks, oldest first. One that is refused does not hold up the rest, and stays in the inbox. */
export async function onEachTask(ids: string[], act: (id: string) => Promise<unknown>) {
  const refusals: Error[] = [];
  for (const id of ids) await act(id).catch((refusal: Error) => refusals.push(refusal));
  const [first] = refusals;
  if (!first) return;
  throw ids.length === 1 ? first : new Error(`${refusals.length} of ${ids.length} were refused. ${first.message}`);
}
