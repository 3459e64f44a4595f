import { queryOptions, useQuery } from "@tanstack/react-query";
import { answer, api } from "@/api/client";
import type { Schemas } from "@/api/records";
import { counted } from "@/text/format";
import { ask } from "@/ui/ask";
import { CheckField } from "@/ui/CheckField";
import { Field, Input } from "@/ui/Field";
import { Form } from "@/ui/Form";
import { Loaded } from "@/ui/Loaded";
import { useEdits } from "./useEdits";

export const settingsQuery = queryOptions({ queryKey: ["settings"], queryFn: () => answer(api.GET("/settings")) });

const fields = [
  { name: "maxRuns", label: "Runs at once", hint: "With 0, no run starts." },
  { name: "leaseTtl", label: "Silence limit", hint: "A run with no sign of life for this long is interrupted." },
  { name: "stopGrace", label: "Time to stop", hint: "How long an agent gets to end before it is killed." },
  { name: "orphanGrace", label: "Time without the app", hint: "How long a run goes on after the app has gone." },
  { name: "approvalWait", label: "Time for an approval", hint: "Then a waiting run gives up its folder." },
  { name: "outagePause", label: "First pause in an outage", hint: "It doubles each time a provider is tried in vain." },
  { name: "backupsKept", label: "Daily backups kept", hint: "With 0, none is made." },
  { name: "retentionDays", label: "Days to keep transcripts", hint: "Of closed tasks. With 0, for ever." },
  {
    name: "warmFoldersMb",
    label: "Megabytes of warm folders",
    hint: "They spare later tasks a checkout and a set-up.",
  },
  { name: "previewIdle", label: "Time for an unused preview", hint: "It ends after this long without a request." },
  { name: "editor", label: "Editor", hint: "Such as code or zed. If empty, Agentco looks for one." },
] as const;

export function AppSettings() {
  return (
    <Loaded what="the settings" query={useQuery(settingsQuery)}>
      {(settings) => <SettingsForm settings={settings} />}
    </Loaded>
  );
}

function SettingsForm({ settings: { overridden, ...values } }: { settings: Schemas["Settings"] }) {
  const { edits, control, tick, saving } = useEdits(briefly(values), settingsQuery.queryKey);
  const save = async () => {
    await askIfTranscriptsGo(values.retentionDays, edits.retentionDays);
    await saving(api.PATCH("/settings", { body: edits }));
  };
  return (
    <Form submitLabel="Save" submit={save}>
      <CheckField
        label="Keep the computer awake"
        hint={
          overridden.keepAwake
            ? `Fixed by ${overridden.keepAwake} in the environment.`
            : "While runs are live or tasks wait for a reset. The screen may still turn off."
        }
        disabled={"keepAwake" in overridden}
        {...tick("keepAwake")}
      />
      <div className="grid grid-cols-2 gap-3">
        {fields.map(({ name, label, hint }) => (
          <Field
            key={name}
            label={label}
            hint={overridden[name] ? `Fixed by ${overridden[name]} in the environment.` : hint}
          >
            <Input
              required={name !== "editor"}
              disabled={name in overridden}
              {...(typeof values[name] === "number" && { type: "number", min: 0 })}
              {...control(name)}
            />
          </Field>
        ))}
      </div>
    </Form>
  );
}

/** With 0 days they are kept for ever. A no is thrown, so that the form stays. */
async function askIfTranscriptsGo(daysBefore: number, days = daysBefore) {
  if (!(days > 0 && (daysBefore === 0 || days < daysBefore))) return;
  const text = `The runs of closed tasks lose their transcripts and their changes once they are ${counted(days, "day")} old, also those that are older now. This cannot be undone.`;
  if (!(await ask("Delete older transcripts?", "Save and delete", text))) throw new Error("Nothing was saved.");
}

/** The API writes 15m as 15m0s, and 1h as 1h0m0s. */
function briefly<Values extends object>(values: Values) {
  const brief = (value: unknown) => (typeof value === "string" ? value.replace(/(\d[hm])(0m)?0s$/, "$1") : value);
  return Object.fromEntries(Object.entries(values).map(([name, value]) => [name, brief(value)])) as Values;
}
