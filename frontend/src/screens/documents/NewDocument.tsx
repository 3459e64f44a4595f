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
  const [draft = { title: "", body: "", baseVersion: 0 }, setDraft] = useDocumentDraft(`new in ${id}`);
  const leave = (to: string) => {
    navigate(to, { replace: true });
    setDraft();
  };
  return (
    <Screen title="New document" lead={<Crumb href="/documents">Documents</Crumb>}>
      <Editor
        draft={draft}
        onChange={setDraft}
        save={() => answer(api.POST("/companies/{id}/documents", { ...at(id), body: draft }))}
        onDone={(saved) => leave(`/documents/${saved.id}`)}
        onCancel={() => leave("/documents")}
      />
    </Screen>
  );
}
