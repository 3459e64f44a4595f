import { useLocation } from "wouter";
import { answer, api, at } from "@/api/client";
import { useCompany } from "@/records/company/current";
import { Crumb } from "@/ui/Crumb";
import { Screen } from "@/ui/Screen";
import { useDocumentDraft } from "./draft";
import { Editor } from "./Editor";

export default function NewDocument() {
  const { id } = useCompany();
  const [, navigate] = useLocation();
  const [draft, setDraft] = useDocumentDraft(id, { title: "", body: "", version: 0 });
  const leave = (to: string) => navigate(to, { replace: true });
  return (
    <Screen title="New document" lead={<Crumb href="/documents">Documents</Crumb>}>
      <Editor
        id={id}
        draft={draft}
        onChange={setDraft}
        save={() => answer(api.POST("/companies/{id}/documents", { ...at(id), body: draft }))}
        onDone={(saved) => leave(`/documents/${saved.id}`)}
        onCancel={() => leave("/documents")}
      />
    </Screen>
  );
}
