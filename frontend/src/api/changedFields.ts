/** The edited fields that differ from the record. Saving only these keeps what someone else has changed meanwhile. */
export function changedFields<Fields extends object>(record: Fields, edited: Fields) {
  const changed = Object.entries(edited).filter(
    ([name, value]) => JSON.stringify(value) !== JSON.stringify(record[name as keyof Fields]),
  );
  return Object.fromEntries(changed) as Partial<Fields>;
}
