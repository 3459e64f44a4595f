import { useQuery } from "@tanstack/react-query";
import { taskQuery } from "@/api/queries";

/** A task's key, such as ACME-12. It costs one request for each task, so it does not suit the rows of a long list. */
export function TaskKey({ id }: { id: string }) {
  return useQuery(taskQuery(id)).data?.key;
}
