import { useQuery } from "@tanstack/react-query";
import { BookOpen, FileText, type LucideIcon, MessageSquare, Newspaper, Paperclip } from "lucide-react";
import type { ReactNode } from "react";
import { useLocation } from "wouter";
import { answer, api, at } from "@/api/client";
import type { Schemas } from "@/api/records";
import { useCompany } from "@/records/company/current";
import { plain } from "@/text/plain";
import { Status } from "@/ui/Status";
import { Group, Remark, Row } from "./rows";

const limit = 10;

type Match = Schemas["Match"];

/** In the order shown, after those with an exact hit. One without an icon shows its task's status. */
const kinds: Record<Match["kind"], { heading: string; icon?: LucideIcon; address(match: Match): string }> = {
  task: { heading: "Tasks", address: ({ taskKey }) => `/tasks/${taskKey}` },
  document: { heading: "Documents", icon: FileText, address: ({ id }) => `/documents/${id}` },
  comment: { heading: "Comments", address: ({ taskKey }) => `/tasks/${taskKey}?tab=comments` },
  message: {
    heading: "Messages",
    icon: MessageSquare,
    address: ({ channelId, id }) => `/channels/${channelId}?at=${id}`,
  },
  attachment: { heading: "Attachments", icon: Paperclip, address: ({ taskKey }) => `/tasks/${taskKey}` },
  skill: { heading: "Skills", icon: BookOpen, address: ({ id }) => `/skills/${id}` },
  handoff: { heading: "Progress notes", address: ({ id }) => `/runs/${id}` },
  digest: { heading: "Digests", icon: Newspaper, address: ({ title }) => `/digest?date=${title}` },
};

/** The kinds whose title is searched too. */
const titled = ["task", "document", "attachment", "skill"];

interface Props {
  search: string;
  onClose(): void;
  /** The palette's other rows. They come first, unless the text is a task's key or number. */
  children: ReactNode;
}

/** What full-text search finds for exactly this text: each text has a query of its own, so no older answer can show. */
export function Matches({ search, onClose, children }: Props) {
  const { id, keyPrefix } = useCompany();
  const query = useQuery({
    queryKey: [["task", "document", "message", "attachment", "skill", "digest"], "search", id, search],
    queryFn: ({ signal }) => answer(api.GET("/companies/{id}/search", { ...at(id, { q: search, limit }), signal })),
    gcTime: 0,
  });
  const failure = query.error ?? query.failureReason;
  const matches = query.data?.items;
  const namesTask = new RegExp(`^#?(${keyPrefix}(-|\\s+#?))?\\d+$`, "i").test(search);
  const found = failure ? (
    <Remark>{`Could not search. ${failure.message}`}</Remark>
  ) : (
    <Groups matches={matches} search={search} onClose={onClose} />
  );
  return (
    <>
      {!namesTask && children}
      {found}
      {/* The first row to appear is selected, so these wait for the task's. */}
      {namesTask && (matches || failure) && children}
    </>
  );
}

function Groups({ matches, search, onClose }: { matches?: Match[]; search: string; onClose(): void }) {
  if (!matches) return <Remark>Searching…</Remark>;
  if (matches.length === 0) return <Remark>{`Nothing matches "${search}".`}</Remark>;

  const exactKinds = matches.filter(({ exact }) => exact).map(({ kind }) => kind);
  return [...new Set([...exactKinds, ...(Object.keys(kinds) as Match["kind"][])])].map((kind) => {
    const { heading } = kinds[kind];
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

function MatchRow({ match, search, onClose }: { match: Match; search: string; onClose(): void }) {
  const [, navigate] = useLocation();
  const { icon: Icon, address } = kinds[match.kind];
  const { excerpt } = match;
  return (
    <Row value={match.id} run={() => navigate(address(match))} onClose={onClose}>
      {Icon ? (
        <Icon aria-hidden className="size-3.5 shrink-0 text-muted" />
      ) : (
        match.status && <Status status={match.status} iconOnly />
      )}
      <div className="min-w-0 flex-1">
        <div className="truncate">
          {match.taskKey && <span className="mr-2 text-muted">{match.taskKey}</span>}
          <Marked pieces={titled.includes(match.kind) ? piecesOf(match.title, search) : [match.title]} />
        </div>
        <div className="wrap-anywhere line-clamp-2 text-muted text-sm">
          <Marked pieces={(excerpt.length > 1 ? excerpt : piecesOf(excerpt.join(""), search)).map(withoutMarkup)} />
        </div>
      </div>
    </Row>
  );
}

/** An excerpt is cut from markdown anywhere, so it cannot be parsed. */
const withoutMarkup = (piece: string) => piece.replace(/\*\*|`|(?<!\S)(#{1,6}|\||:?-{3,}:?)(?=\s)/g, "");

const word = /([\p{L}\p{N}\p{M}]+)/gu;

const folded = (text: string) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

/** Where a part of a camelCase name starts. */
const partStart = /(?<=[\p{Ll}\p{N}])(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll})/u;

/** The API marks no title, no part of a name, nor the description of a task found by its title. This splits them around the words found. */
function piecesOf(text: string, search: string) {
  const starts = folded(search).match(word) ?? [];
  const marked = (one: string) => {
    const parts = one.split(partStart);
    const first = parts.findIndex((_, i) => starts.some((start) => folded(parts.slice(i).join("")).startsWith(start)));
    return first < 0 ? one : `${parts.slice(0, first).join("")}\0${parts.slice(first).join("")}\0`;
  };
  return text.replace(word, marked).split("\0");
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
