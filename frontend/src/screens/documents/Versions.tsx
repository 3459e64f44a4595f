import { useQuery } from "@tanstack/react-query";
import { History } from "lucide-react";
import { useState } from "react";
import { Link, useLocation } from "wouter";
import { answer, api, at } from "@/api/client";
import { pagedList, usePaged } from "@/api/lists";
import type { Schemas } from "@/api/records";
import { Prose } from "@/records/document/Prose";
import { authorOf } from "@/records/message/author";
import { ActionButton } from "@/ui/Action";
import { Button } from "@/ui/Button";
import { Section } from "@/ui/Details";
import { Select } from "@/ui/Field";
import { Loaded } from "@/ui/Loaded";
import { RelativeTime } from "@/ui/RelativeTime";
import { Comparison } from "./Comparison";

interface Props {
  document: Schemas["Document"];
  version: number;
}

export function VersionList({ document: { id }, version: shown }: Props) {
  const { query, loadMore } = usePaged(
    pagedList(["document", id, "versions"], (paging) => api.GET("/documents/{id}/versions", at(id, paging))),
  );
  return (
    <Section title="Versions">
      <Loaded what="the versions" query={query}>
        {(versions) =>
          versions.map((one) => (
            <Link
              key={one.version}
              href={`/documents/${id}?version=${one.version}`}
              aria-current={one.version === shown}
              className="-mx-2 flex h-7 pointer-coarse:h-11 items-center gap-3 rounded-md px-2 hover:bg-hover aria-[current=true]:bg-hover"
            >
              <span className="shrink-0">Version {one.version}</span>
              <span className="flex-1 truncate text-muted">{authorOf(one)}</span>
              <RelativeTime at={one.createdAt} className="shrink-0 text-muted text-sm" />
            </Link>
          ))
        }
      </Loaded>
      {loadMore && <Button onClick={() => loadMore()}>Show older versions</Button>}
    </Section>
  );
}

/** One version: what it changed, its whole text, or how the latest differs from it. */
export function VersionView({ document: { id, version: latest }, version }: Props) {
  const [, navigate] = useLocation();
  const [view, setView] = useState("changes");
  const path = { params: { path: { id, version } } };
  const query = useQuery({
    queryKey: ["versions", id, version],
    queryFn: () => answer(api.GET("/documents/{id}/versions/{version}", path)),
  });
  const back = () => navigate(`/documents/${id}`);
  return (
    <Loaded what="the version" query={query}>
      {({ title, body }) => (
        <>
          <div className="flex shrink-0 flex-wrap items-center gap-2 border-b px-4 py-1.5">
            <h2 title={title} className="mr-auto font-medium">
              Version {version}
            </h2>
            <Select aria-label="Show" value={view} onChange={({ target }) => setView(target.value)}>
              <option value="changes">What it changed</option>
              <option value="text">Its text</option>
              {version < latest && <option value="since">Changes since</option>}
            </Select>
            {version < latest && (
              <ActionButton
                icon={History}
                act={() => api.POST("/documents/{id}/versions/{version}/restore", path).then(back)}
              >
                Restore
              </ActionButton>
            )}
            <Button onClick={back}>Close</Button>
          </div>
          {view === "changes" && <Comparison id={id} to={version} />}
          {view === "text" && <Prose label="Text" text={body} />}
          {view === "since" && <Comparison id={id} from={version} to={latest} />}
        </>
      )}
    </Loaded>
  );
}
