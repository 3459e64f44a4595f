import { useQuery } from "@tanstack/react-query";
import { answer, api, at } from "@/api/client";
import type { Workspace } from "@/api/records";

/** A workspace's repository on GitHub. No event says that a remote was added, or gh installed, in another window. */
export const useRemote = (workspace?: Workspace) =>
  useQuery({
    queryKey: ["remote", workspace?.id, workspace?.realPath, workspace?.baseBranch],
    queryFn: () => answer(api.GET("/workspaces/{id}/remote", at(workspace?.id ?? ""))),
    enabled: workspace?.git === true,
    staleTime: 0,
  }).data;
