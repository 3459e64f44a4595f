import { type UseQueryResult, useQueries } from "@tanstack/react-query";
import { useMemo } from "react";
import { answer, api, at } from "@/api/client";
import type { Schemas } from "@/api/records";
import { queryClient } from "@/live/connection";
import { parsePatch } from "./patch";
import type { File, Opened } from "./rows";

const parsed = ({ patch, tooLarge }: Schemas["Patch"]): Opened => ({ tooLarge, lines: parsePatch(patch) });
const combine = (results: UseQueryResult<Opened>[]) =>
  results.map(({ data, error, failureReason }): Opened => ({ ...data, failure: error ?? failureReason }));

/** The patches of some files, by path. One is read again when its file has changed, and the old one shows meanwhile. */
export function usePatches(taskId: string, files: File[], since?: "review") {
  const patches = useQueries({
    queries: files.map(({ path, binary, version, added, deleted }) => {
      const ofFile = ["diff", taskId, since, path];
      return {
        queryKey: [...ofFile, version, added, deleted],
        queryFn: ({ signal }: { signal: AbortSignal }) =>
          answer(api.GET("/tasks/{id}/patch", { ...at(taskId, { path, since }), signal })),
        placeholderData: () =>
          queryClient.getQueriesData<Schemas["Patch"]>({ queryKey: ofFile }).findLast(([, data]) => data)?.[1],
        select: parsed,
        enabled: !binary,
        structuralSharing: false,
        gcTime: 10_000,
        meta: { taskId },
      };
    }),
    combine,
  });
  return useMemo(() => new Map(files.map(({ path }, index) => [path, patches[index] ?? {}])), [files, patches]);
}
