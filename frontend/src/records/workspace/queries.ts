import { useQuery } from "@tanstack/react-query";
import { workspacesQuery } from "@/api/queries";
import { useCompany } from "@/records/company/current";

/** The current company's workspaces. The list is read once, however many components use it. */
export const useWorkspaces = () => useQuery(workspacesQuery(useCompany().id));
