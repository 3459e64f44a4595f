import { useQuery } from "@tanstack/react-query";
import { useLocation } from "wouter";
import { answer, api, at } from "@/api/client";
import type { Goal, Schemas } from "@/api/records";
import { AgentPicker } from "@/records/agent/AgentPicker";
import { useCompany } from "@/records/company/current";
import { LimitFields, readLimitFields } from "@/records/task/TaskFields";
import { WorkspacePicker } from "@/records/workspace/WorkspacePicker";
import { Dialog } from "@/ui/Dialog";
import { Field, Input, TextArea } from "@/ui/Field";
import { Form } from "@/ui/Form";
import { Loaded } from "@/ui/Loaded";
import { Notice } from "@/ui/Notice";

const launch = (id: string, body: Schemas["Launch"]) => answer(api.POST("/goals/{id}/launch", { ...at(id), body }));

/** Adds a goal and launches it, or does neither. */
async function addAndLaunch(companyId: string, body: Schemas["GoalFields"], how: Schemas["Launch"]) {
  const { id } = await answer(api.POST("/companies/{id}/goals", { ...at(companyId), body }));
  try {
    return await launch(id, how);
  } catch (refusal) {
    await api.DELETE("/goals/{id}", at(id));
    throw refusal;
  }
}

/** Launches a goal, or without one a new one, and opens its planning task. */
export function LaunchDialog({ goal, onClose }: { goal?: Goal; onClose(): void }) {
  const company = useCompany();
  const [, navigate] = useLocation();
  const proposal = useQuery({
    queryKey: ["goal", "launch proposal", company.id],
    queryFn: () => answer(api.GET("/companies/{id}/launch-proposal", at(company.id))),
    gcTime: 0,
  });
  const submit = (field: (name: string) => string) => {
    const { needsPlan, budgetUsd, budgetTokens } = readLimitFields(field);
    const how = {
      ownerAgentId: field("ownerAgentId"),
      workspaceId: field("workspaceId"),
      approvePlan: needsPlan,
      budgetUsd: budgetUsd ?? undefined,
      budgetTokens: budgetTokens ?? undefined,
    };
    return goal
      ? launch(goal.id, how)
      : addAndLaunch(company.id, { title: field("title"), description: field("description") }, how);
  };
  return (
    <Dialog title={goal ? `Launch ${goal.title}` : "Launch a new goal"} onClose={onClose}>
      <Loaded what="a budget to propose" query={proposal}>
        {({ budgetUsd }) => (
          <Form
            draft={`launch ${goal?.id ?? company.id}`}
            submitLabel="Launch"
            submit={submit}
            onDone={({ key }) => navigate(`/tasks/${key}`)}
            onCancel={onClose}
          >
            {!goal && (
              <>
                <Field label="Goal">
                  <Input name="title" required autoFocus placeholder="What should be achieved?" />
                </Field>
                <Field label="Description">
                  <TextArea
                    name="description"
                    placeholder="What done looks like, and what to leave alone, in Markdown"
                  />
                </Field>
              </>
            )}
            <div className="grid grid-cols-2 gap-3">
              <Field label="Owner" hint="It plans the goal, delegates, and sees it through.">
                <AgentPicker
                  name="ownerAgentId"
                  none={goal?.ownerAgentId ? "The goal's owner" : "The CEO, or whoever is at the top"}
                  defaultValue={goal?.ownerAgentId}
                />
              </Field>
              <Field label="Workspace">
                <WorkspacePicker name="workspaceId" none="Automatic" />
              </Field>
            </div>
            <LimitFields task={{ budgetUsd }} />
            {!company.autoAccept && (
              <Notice tone="info">
                Work that is reviewed or has a branch to merge waits for you to accept it. Settings can let the company
                accept what passes its review.
              </Notice>
            )}
          </Form>
        )}
      </Loaded>
    </Dialog>
  );
}
