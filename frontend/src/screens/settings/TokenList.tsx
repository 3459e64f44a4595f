import { useQuery } from "@tanstack/react-query";
import { api, at } from "@/api/client";
import { wholeList } from "@/api/lists";
import type { Schemas } from "@/api/records";
import { useStale } from "@/live/connection";
import { ConfirmButton } from "@/ui/ConfirmButton";
import { Loaded } from "@/ui/Loaded";
import { RelativeTime } from "@/ui/RelativeTime";

export const tokensQuery = wholeList(["token", "all"], (query) => api.GET("/tokens", { params: { query } }));

export const isPhone = (token: Schemas["Token"]) => token.scopes.includes("phone");

const words = {
  phones: { none: "No phone is paired.", effect: "It loses its access at once, until you pair it again." },
  tokens: {
    none: "No token has been issued.",
    effect: 'Whatever uses this token loses its access at once. If that is a browser, "agentco open" lets it in again.',
  },
};

/** The tokens of the paired phones, or all the others. */
export function TokenList({ of }: { of: keyof typeof words }) {
  const query = useQuery({
    ...tokensQuery,
    select: (all) => all.filter((token) => isPhone(token) === (of === "phones")),
  });
  const stale = useStale(query);
  return (
    <Loaded what={`the ${of}`} query={query}>
      {(tokens) => (
        <ul className="divide-y rounded-md border">
          {tokens.length === 0 && <li className="px-3 py-2 text-muted">{words[of].none}</li>}
          {tokens.map((token) => (
            <li key={token.id} className="flex min-h-9 items-center gap-3 pr-1 pl-3">
              <span className="min-w-0 flex-1 truncate">{token.name}</span>
              {of === "tokens" && <span className="text-muted">{token.scopes.join(", ")}</span>}
              <RelativeTime at={token.createdAt} className="w-16 text-right text-muted text-sm" />
              <ConfirmButton
                verb="Revoke"
                name={token.name}
                effect={words[of].effect}
                act={() => api.DELETE("/tokens/{id}", at(token.id))}
                variant="quiet"
                disabled={stale}
              >
                Revoke
              </ConfirmButton>
            </li>
          ))}
        </ul>
      )}
    </Loaded>
  );
}
