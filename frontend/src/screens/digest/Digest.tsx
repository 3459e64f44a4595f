import { useQuery } from "@tanstack/react-query";
import { Newspaper } from "lucide-react";
import { Link, useSearchParams } from "wouter";
import { answer, api, at } from "@/api/client";
import { pagedList, usePaged } from "@/api/lists";
import { useCompany } from "@/records/company/current";
import { Prose } from "@/records/document/Prose";
import { Button } from "@/ui/Button";
import { Section, WithDetails } from "@/ui/Details";
import { Loaded } from "@/ui/Loaded";
import { Screen } from "@/ui/Screen";
import { Empty } from "@/ui/States";

const today = "today";

const dayName = new Intl.DateTimeFormat("en", { dateStyle: "full", timeZone: "UTC" });
const nameOf = (date: string) => (date === today ? "Today" : dayName.format(new Date(date)));

export default function Digest() {
  const { id } = useCompany();
  const date = useSearchParams()[0].get("date") || today;
  const query = useQuery({
    queryKey: [date === today ? "event" : "digest", "digest", id, date],
    queryFn: () => answer(api.GET("/companies/{id}/digests/{date}", { params: { path: { id, date } } })),
    // No event says that an idle day has ended.
    gcTime: 0,
  });
  return (
    <Screen title="Digest">
      <WithDetails tabs={["Digest", "Days"]} details={<Days shown={date} />}>
        <Loaded what="the digest" query={query}>
          {(digest) =>
            digest.body.trim() === digest.headline ? (
              <Empty icon={Newspaper} title={digest.headline}>
                What was finished, what is stuck and what was spent on {nameOf(digest.date)} would show here.
              </Empty>
            ) : (
              <Prose label="Digest" text={`# ${nameOf(digest.date)}\n\n${digest.body}`} />
            )
          }
        </Loaded>
      </WithDetails>
    </Screen>
  );
}

function Days({ shown }: { shown: string }) {
  const { id } = useCompany();
  const { query, loadMore } = usePaged(
    pagedList(["digest", "of", id], (paging) => api.GET("/companies/{id}/digests", at(id, paging))),
  );
  return (
    <Section title="Days">
      <Loaded what="the past days" query={query}>
        {(days) =>
          [{ date: today, headline: "So far" }, ...days].map(({ date, headline }) => (
            <Link
              key={date}
              href={`/digest?date=${date}`}
              aria-current={date === shown}
              className="-mx-2 rounded-md px-2 py-1 hover:bg-hover aria-[current=true]:bg-hover"
            >
              <div>{nameOf(date)}</div>
              <div className="line-clamp-2 text-muted text-sm">{headline}</div>
            </Link>
          ))
        }
      </Loaded>
      {loadMore && <Button onClick={() => loadMore()}>Show earlier days</Button>}
    </Section>
  );
}
