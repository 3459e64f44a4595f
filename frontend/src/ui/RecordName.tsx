import { byId } from "@/api/lists";

export interface NameProps {
  id: string | null;
  /** Shown when there is no id. */
  none?: string;
}

/** The name of the record with this id, as bare text. It is empty until the list has been read. */
export function RecordName({ id, none, list }: NameProps & { list: { data?: { id: string; name: string }[] } }) {
  return id ? byId(list, id)?.name : <span className="text-muted">{none}</span>;
}
