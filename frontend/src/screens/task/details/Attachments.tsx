import { Download } from "lucide-react";
import { api, at } from "@/api/client";
import type { Schemas } from "@/api/records";
import { saveFile } from "@/desktop/save";
import { useStale } from "@/live/connection";
import { authorOf } from "@/records/message/author";
import { AttachButton } from "@/records/task/AttachButton";
import { readAttachment, uploadAll, useAttachments } from "@/records/task/attach";
import { formatSize } from "@/text/format";
import { ActionButton, useAction } from "@/ui/Action";
import { RemoveButton } from "@/ui/ConfirmButton";
import { Section } from "@/ui/Details";
import { Loaded } from "@/ui/Loaded";

/** A section of a task's details. */
export function Attachments({ taskId }: { taskId: string }) {
  const query = useAttachments(taskId);
  const adding = useAction((files: File[]) => uploadAll(taskId, files));
  const add = (
    <AttachButton title="Attach files" aria-label="Attach files" disabled={useStale()} onChoose={adding.mutate} />
  );
  return (
    <Section title="Attachments" action={add}>
      <Loaded what="the attachments" query={query}>
        {(attachments) =>
          attachments.length === 0 ? (
            <p className="text-muted">None. Files that you drop or paste go with your next comment.</p>
          ) : (
            <ul>
              {attachments.map((attachment) => (
                <Row key={attachment.id} attachment={attachment} />
              ))}
            </ul>
          )
        }
      </Loaded>
      {adding.isPending && (
        <p role="status" className="text-muted">
          Attaching…
        </p>
      )}
    </Section>
  );
}

function Row({ attachment }: { attachment: Schemas["Attachment"] }) {
  const { id, name, size } = attachment;
  const download = async () => saveFile(name, await readAttachment(id));
  return (
    <li className="flex min-h-7 items-center">
      <span title={`${name}\nAttached by ${authorOf(attachment)}`} className="flex-1 truncate">
        {name}
      </span>
      <span className="shrink-0 px-2 text-muted text-sm">{formatSize(size)}</span>
      <ActionButton variant="quiet" icon={Download} title="Download" aria-label={`Download ${name}`} act={download} />
      <RemoveButton
        name={name}
        effect="Later runs no longer get it. This cannot be undone."
        act={() => api.DELETE("/attachments/{id}", at(id))}
      />
    </li>
  );
}
