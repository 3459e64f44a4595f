import { answer, api, at } from "@/api/client";
import { companiesQuery, connectorsQuery } from "@/api/queries";
import { chosenCompanyId, companiesBeforeSetUp } from "@/app/company";
import { queryClient } from "@/live/connection";
import { readConnectorFields } from "@/records/ConnectorFields";

/** Makes a company with its workspace, agent and first task, or nothing. Returns the address to go to. */
export async function setUp(field: (name: string) => string) {
  const runsOn = readConnectorFields(field);
  const connector = queryClient.getQueryData(connectorsQuery.queryKey)?.find(({ id }) => id === runsOn.connectorId);
  const company = await answer(api.POST("/companies", { body: { name: field("name"), mission: field("mission") } }));
  const within = at(company.id);
  try {
    await api.POST("/companies/{id}/workspaces", { ...within, body: { localPath: field("folder"), isPrimary: true } });
    const agent = await answer(
      api.POST("/companies/{id}/agents", { ...within, body: { name: connector?.name, role: "engineer", ...runsOn } }),
    );
    const body = { title: field("task"), assigneeAgentId: agent.id };
    const task = body.title ? await answer(api.POST("/companies/{id}/tasks", { ...within, body })) : undefined;
    chosenCompanyId.set(company.id);
    return task ? `/tasks/${task.key}` : "/";
  } catch (refusal) {
    await api.DELETE("/companies/{id}", within);
    throw refusal;
  }
}

/** Keeps a half-made company from replacing the form, and with it what was typed. */
export async function withCompaniesHeld(work: () => Promise<void>) {
  companiesBeforeSetUp.set(queryClient.getQueryData(companiesQuery.queryKey));
  try {
    await work();
  } finally {
    await queryClient.refetchQueries({ queryKey: companiesQuery.queryKey });
    companiesBeforeSetUp.set(undefined);
  }
}
