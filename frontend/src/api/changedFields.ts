/** The fields of an edit that differ from the record, so that saving undoes no change made elsewhere meanwhile. */
export function changesTo<Fields extends object>(record: Fields, edited: Fields) {
  const changed = Object.entries(edited).filter(
    ([name, value]) => JSON.stringify(value) !== JSON.stringify(record[name as keyof Fields]),
  );
  return Object.fromEntries(changed) as Partial<Fields>;
}
