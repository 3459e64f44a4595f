import { useQuery } from "@tanstack/react-query";
import { projectsQuery } from "@/api/queries";
import { useCompany } from "@/records/company/current";

/** The current company's projects. The list is read once, however many components use it. */
export const useProjects = () => useQuery(projectsQuery(useCompany().id));
