import { answer, api } from "@/api/client";
import { numberOrNull } from "@/records/budget/BudgetFields";
import { chosenCompanyId, demoCompanyId } from "@/records/company/current";
import { readConnectorFields } from "@/records/connector/ConnectorFields";

export const readFolder = (localPath: string) =>
  answer(api.GET("/folder-defaults", { params: { query: { localPath } } }));

/** Until the CLIs are listed, the app chooses one. */
const readRunsOn = (field: (name: string) => string) => (field("connectorId") ? readConnectorFields(field) : undefined);

/** Makes a company with its workspace, agent and first task, or nothing. Returns the address to go to. */
export async function setUp(field: (name: string) => string) {
  const { company, task } = await answer(
    api.POST("/quick-companies", {
      body: {
        localPath: field("localPath"),
        prompt: field("prompt"),
        name: field("name"),
        ...readRunsOn(field),
        ...(field("check") === "on" && { setupCommand: field("setupCommand"), checkCommand: field("checkCommand") }),
      },
    }),
  );
  chosenCompanyId.set(company.id);
  return task ? `/tasks/${task.key}` : "/tasks";
}

/** Makes a company from a template. Returns the address at which it gets its first goal. */
export async function setUpTeam(field: (name: string) => string) {
  const { connectorId, autonomy } = readRunsOn(field) ?? {};
  const folder = await readFolder(field("localPath"));
  const company = await answer(
    api.POST("/templates/{template}/companies", {
      params: { path: { template: field("template") } },
      body: {
        name: field("name") || folder.name,
        localPath: folder.path,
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
