import { answer, api, at } from "@/api/client";
import { connectorsQuery } from "@/api/queries";
import { queryClient } from "@/live/connection";
import { readAutoResume } from "@/records/agent/AutoResumeField";
import { numberOrNull } from "@/records/budget/BudgetFields";
import { chosenCompanyId, demoCompanyId } from "@/records/company/current";
import { readConnectorFields } from "@/records/connector/ConnectorFields";

/** Makes a company with its workspace, agent and first task, or nothing. Returns the address to go to. */
export async function setUp(field: (name: string) => string) {
  const runsOn = readConnectorFields(field);
  const connector = queryClient.getQueryData(connectorsQuery.queryKey)?.find(({ id }) => id === runsOn.connectorId);
  const company = await answer(api.POST("/companies", { body: { name: field("name"), mission: field("mission") } }));
  const within = at(company.id);
  try {
    await api.POST("/companies/{id}/workspaces", { ...within, body: { localPath: field("folder"), isPrimary: true } });
    const agent = await answer(
      api.POST("/companies/{id}/agents", {
        ...within,
        body: { name: connector?.name, role: "engineer", ...runsOn, ...readAutoResume(field) },
      }),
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

/** Makes a company from a template. Returns the address at which it gets its first goal. */
export async function setUpTeam(field: (name: string) => string) {
  const { connectorId, autonomy } = readConnectorFields(field);
  const company = await answer(
    api.POST("/templates/{template}/companies", {
      params: { path: { template: field("template") } },
      body: {
        name: field("name"),
        mission: field("mission"),
        localPath: field("folder"),
        connectorId,
        autonomy: autonomy === "read_only" ? undefined : autonomy,
        autoAccept: field("autoAccept") === "on",
        budgetMonthlyUsd: numberOrNull(field("budgetMonthlyUsd")) ?? undefined,
      },
    }),
  );
  chosenCompanyId.set(company.id);
  return "/goals";
}

/** Makes the sample company, which starts to work at once. Returns the address to go to. */
export async function setUpDemo() {
  const { id } = await answer(api.POST("/demo"));
  demoCompanyId.set(id);
  chosenCompanyId.set(id);
  return "/dashboard";
}
