import { useQuery } from "@tanstack/react-query";
import { History, Plus } from "lucide-react";
import { toast } from "sonner";
import { answer, api, at } from "@/api/client";
import { wholeList } from "@/api/lists";
import type { Schemas } from "@/api/records";
import { useStale } from "@/live/connection";
import { plain } from "@/text/plain";
import { ActionButton } from "@/ui/Action";
import { RemoveButton } from "@/ui/ConfirmButton";
import { DialogButton, EditButton } from "@/ui/DialogButton";
import { Loaded } from "@/ui/Loaded";
import { Status } from "@/ui/Status";
import { Deliveries } from "./Deliveries";
import { events, WebhookDialog } from "./WebhookDialog";
import { formats } from "./webhookFormats";

const webhooksQuery = wholeList(["webhook", "all"], (query) => api.GET("/webhooks", { params: { query } }));

export function Webhooks() {
  const query = useQuery(webhooksQuery);
  const stale = useStale(query);
  return (
    <>
      <Loaded what="the webhooks" query={query}>
        {(webhooks) => (
          <ul className="divide-y rounded-md border">
            {webhooks.length === 0 && <li className="px-3 py-2 text-muted">Nothing is sent anywhere.</li>}
            {webhooks.map((webhook) => (
              <Row key={webhook.id} webhook={webhook} stale={stale} />
            ))}
          </ul>
        )}
      </Loaded>
      <DialogButton
        icon={Plus}
        className="self-end"
        disabled={stale}
        dialog={(close) => <WebhookDialog onClose={close} />}
      >
        New webhook
      </DialogButton>
    </>
  );
}

function Row({ webhook, stale }: { webhook: Schemas["Webhook"]; stale: boolean }) {
  const { name = "", format = "json" } = webhook;
  const test = async () => {
    const { status } = await answer(api.POST("/webhooks/{id}/test", at(webhook.id)));
    toast(status === "delivered" ? "The test arrived" : "The test has not arrived, and will be tried again");
  };
  const pause = () => api.PATCH("/webhooks/{id}", { ...at(webhook.id), body: { paused: !webhook.paused } });
  const told = events.filter(({ event }) => webhook.events?.includes(event)).map(({ label }) => label);
  return (
    <li className="py-1 pr-1 pl-3">
      <div className="flex items-center gap-1">
        <span className="min-w-0 flex-1 truncate">
          {name}{" "}
          <span className="ml-1 text-muted text-sm">
            {formats[format].label} · {told.join(", ")}
          </span>
        </span>
        {webhook.paused && <Status status="paused" className="mr-2 text-sm" />}
        <ActionButton variant="quiet" act={test} disabled={stale || webhook.paused}>
          Test
        </ActionButton>
        <ActionButton variant="quiet" act={pause} disabled={stale}>
          {webhook.paused ? "Resume" : "Pause"}
        </ActionButton>
        <DialogButton
          variant="quiet"
          icon={History}
          title="Deliveries"
          aria-label={`Deliveries to ${name}`}
          dialog={(close) => <Deliveries webhook={webhook} onClose={close} />}
        />
        <EditButton
          name={name}
          disabled={stale}
          dialog={(close) => <WebhookDialog webhook={webhook} onClose={close} />}
        />
        <RemoveButton
          name={name}
          effect="What has yet to arrive is not sent."
          disabled={stale}
          act={() => api.DELETE("/webhooks/{id}", at(webhook.id))}
        />
      </div>
      {webhook.failing && <p className="pb-1 text-bad text-sm">The last attempt failed: {plain(webhook.failing)}</p>}
    </li>
  );
}
