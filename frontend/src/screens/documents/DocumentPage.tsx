import { useQuery } from "@tanstack/react-query";
import { Pencil } from "lucide-react";
import { useState } from "react";
import { useLocation, useParams, useSearchParams } from "wouter";
import { answer, api, at } from "@/api/client";
import type { Schemas } from "@/api/records";
import { queryClient } from "@/live/connection";
import { useCompanyOf } from "@/records/company/current";
import { Prose } from "@/records/document/Prose";
import { authorOf } from "@/records/message/author";
import { Button } from "@/ui/Button";
import { RemoveButton } from "@/ui/ConfirmButton";
import { Crumb } from "@/ui/Crumb";
import { WithDetails } from "@/ui/Details";
import { Loaded } from "@/ui/Loaded";
import { Notice } from "@/ui/Notice";
import { Screen } from "@/ui/Screen";
import { useStoredDraft } from "@/ui/useDraft";
import { Comparison } from "./Comparison";
import { draftKey, useDocumentDraft } from "./draft";
import { Editor } from "./Editor";
import { VersionList, VersionView } from "./Versions";

type Document = Schemas["Document"];

export default function DocumentPage() {
  const { id } = useParams<{ id: string }>();
  const query = useQuery({ queryKey: ["document", id], queryFn: () => answer(api.GET("/documents/{id}", at(id))) });
  const hasDraft = useStoredDraft(draftKey(id)) !== undefined;
  const [editingId, setEditingId] = useState<string>();
  // The editor stays open when its draft is typed back to the saved text.
  if (hasDraft && editingId !== id) setEditingId(id);
  // A draft stays on screen even if its document is removed, so that it can be copied.
  if (editingId === id && query.data) return <Editing document={query.data} onEnd={() => setEditingId(undefined)} />;
  return (
    <Loaded what="the document" query={query}>
      {(document) => <Reading document={document} onEdit={() => setEditingId(id)} />}
    </Loaded>
  );
}

const crumb = <Crumb href="/documents">Documents</Crumb>;

function Reading({ document, onEdit }: { document: Document; onEdit(): void }) {
  useCompanyOf(document);
  const { id, title, body } = document;
  const [, navigate] = useLocation();
  const version = Number(useSearchParams()[0].get("version"));
  const edit = () => {
    navigate(`/documents/${id}`, { replace: true });
    onEdit();
  };
  const actions = (
    <>
      <Button icon={Pencil} onClick={edit}>
        Edit
      </Button>
      <RemoveButton
        name={title}
        effect="All its versions go with it. This cannot be undone."
        act={() => api.DELETE("/documents/{id}", at(id))}
        onDone={() => navigate("/documents", { replace: true })}
      />
    </>
  );
  return (
    <Screen title={title} lead={crumb} actions={actions}>
      <WithDetails tabs={["Document", "Versions"]} details={<VersionList document={document} version={version} />}>
        {version ? (
          <VersionView key={version} document={document} version={version} />
        ) : (
          <Prose label="Text" text={body} />
        )}
      </WithDetails>
    </Screen>
  );
}

function Editing({ document, onEnd }: { document: Document; onEnd(): void }) {
  const { id, version } = document;
  const [draft, setDraft] = useDocumentDraft(id, document);
  const saved = (latest: Document) => {
    queryClient.setQueryData(["document", id], latest);
    onEnd();
  };
  const overtaken =
    version > draft.baseVersion && (document.body !== draft.body || document.title !== draft.title.trim());
  return (
    <Screen title={document.title} lead={crumb}>
      <Editor
        id={id}
        draft={draft}
        onChange={setDraft}
        save={() => answer(api.PATCH("/documents/{id}", { ...at(id), body: draft }))}
        onDone={saved}
        onCancel={onEnd}
      >
        {overtaken && (
          <>
            <Notice tone="warn">
              {authorOf(document)} saved version {version} while you were editing. Bring what you want of these changes
              into your text. That version is kept either way.
            </Notice>
            <div className="flex h-40 flex-col overflow-hidden rounded-md border">
              <Comparison id={id} from={draft.baseVersion} to={version} />
            </div>
            <Button className="self-start" onClick={() => setDraft({ ...draft, baseVersion: version })}>
              Go on from version {version}
            </Button>
          </>
        )}
      </Editor>
    </Screen>
  );
}
