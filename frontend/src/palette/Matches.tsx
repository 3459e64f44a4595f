import { useQuery } from "@tanstack/react-query";
import { useLocation } from "wouter";
import { answer, api, at } from "@/api/client";
import type { Schemas } from "@/api/records";
import { useCompany } from "@/app/company";
import { plain } from "@/text/plain";
import { Status } from "@/ui/Status";
import { Group, Remark, Row } from "./rows";

const limit = 10;

const headings = { task: "Tasks", comment: "Comments", handoff: "Handoffs" };

/** What full-text search finds for exactly this text: each text has a query of its own, so no older answer can show. */
export function Matches({ search, onClose }: { search: string; onClose(): void }) {
  const { id } = useCompany();
  const query = useQuery({
    queryKey: ["task", "search", id, search],
    queryFn: ({ signal }) => answer(api.GET("/companies/{id}/search", { ...at(id, { q: search, limit }), signal })),
    gcTime: 0,
  });
  const failure = query.error ?? query.failureReason;
  if (failure) return <Remark>{`Could not search. ${failure.message}`}</Remark>;
  const matches = query.data?.items;
  if (!matches) return <Remark>Searching…</Remark>;
  if (matches.length === 0) return <Remark>{`No task, comment or handoff matches "${search}".`}</Remark>;

  return Object.entries(headings).map(([kind, heading]) => {
    const found = matches.filter((match) => match.kind === kind);
    return (
      found.length > 0 && (
        <Group key={kind} heading={found.length < limit ? heading : `${heading} (the first ${limit})`}>
          {found.map((match) => (
            <MatchRow key={match.id} match={match} search={search} onClose={onClose} />
          ))}
        </Group>
      )
    );
  });
}

function MatchRow({ match, search, onClose }: { match: Schemas["Match"]; search: string; onClose(): void }) {
  const [, navigate] = useLocation();
  const task = `/tasks/${match.taskKey}`;
  const open = () => navigate({ task, comment: `${task}?tab=comments`, handoff: `/runs/${match.id}` }[match.kind]);
  return (
    <Row value={match.id} run={open} onClose={onClose}>
      <Status status={match.status} iconOnly />
      <div className="min-w-0 flex-1">
        <div className="truncate">
          <span className="mr-2 text-muted">{match.taskKey}</span>
          <Marked pieces={match.kind === "task" ? piecesOf(match.title, search) : [match.title]} />
        </div>
        <div className="wrap-anywhere line-clamp-2 text-muted text-sm">
          <Marked pieces={match.excerpt.length > 1 ? match.excerpt : piecesOf(match.excerpt.join(""), search)} />
        </div>
      </div>
    </Row>
  );
}

const word = /([\p{L}\p{N}\p{M}]+)/gu;

const folded = (text: string) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

/** The API marks no title, nor the description of a task found by its title. This splits them around the words found. */
function piecesOf(text: string, search: string) {
  const starts = folded(search).match(word) ?? [];
  return text
    .replace(word, (one) => (starts.some((start) => folded(one).startsWith(start)) ? `\0${one}\0` : one))
    .split("\0");
}

/** Every second piece is a word that matched. */
function Marked({ pieces }: { pieces: string[] }) {
  return pieces.map((piece, index) =>
    index % 2 === 0 ? (
      plain(piece)
    ) : (
      // biome-ignore lint/suspicious/noArrayIndexKey: a piece is known only by its place
      <mark key={index} className="rounded-xs bg-accent/20 font-medium text-ink">
        {plain(piece)}
      </mark>
    ),
  );
}
