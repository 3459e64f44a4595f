import { useQuery } from "@tanstack/react-query";
import { FileText, Plus } from "lucide-react";
import { Link, useLocation } from "wouter";
import { api, at } from "@/api/client";
import { wholeList } from "@/api/lists";
import type { Schemas } from "@/api/records";
import { useCompany } from "@/records/company/current";
import { authorOf } from "@/records/message/author";
import { Button } from "@/ui/Button";
import { Loaded } from "@/ui/Loaded";
import { RelativeTime } from "@/ui/RelativeTime";
import { Screen } from "@/ui/Screen";
import { Empty } from "@/ui/States";
import { VirtualList } from "@/ui/VirtualList";

type Head = Schemas["DocumentHead"];

const keyOf = ({ id }: Head) => id;
const latestFirst = (documents: Head[]) => [...documents].sort((a, b) => b.updatedAt.localeCompare(a.updatedAt));

export default function Documents() {
  const { id } = useCompany();
  const [, navigate] = useLocation();
  const query = useQuery({
    ...wholeList(["document", "of", id], (paging) => api.GET("/companies/{id}/documents", at(id, paging))),
    select: latestFirst,
  });
  const add = (
    <Button variant="primary" icon={Plus} onClick={() => navigate("/new-document")}>
      New document
    </Button>
  );
  return (
    <Screen title="Documents" actions={add}>
      <Loaded what="the documents" query={query}>
        {(documents) =>
          documents.length === 0 ? (
            <Empty icon={FileText} title="No documents yet" action={add}>
              Plans, decisions and conventions that you and your agents read and write. Every save is kept.
            </Empty>
          ) : (
            <VirtualList label="Documents" items={documents} keyOf={keyOf} rowHeight={37}>
              {(document) => (
                <Link
                  href={`/documents/${document.id}`}
                  className="flex h-9 items-center gap-3 border-b px-4 hover:bg-hover pointer-coarse:h-12"
                >
                  <span className="min-w-0 flex-1 truncate font-medium">{document.title}</span>
                  <span className="w-20 text-muted max-sm:hidden">Version {document.version}</span>
                  <span className="w-28 truncate text-muted max-sm:hidden">{authorOf(document)}</span>
                  <RelativeTime at={document.updatedAt} className="w-16 text-right text-muted text-sm" />
                </Link>
              )}
            </VirtualList>
          )
        }
      </Loaded>
    </Screen>
  );
}
