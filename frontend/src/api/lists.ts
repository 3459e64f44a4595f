import { infiniteQueryOptions, type QueryKey, queryOptions, useInfiniteQuery } from "@tanstack/react-query";
import { answer } from "./client";

interface Page<T> {
  items: T[];
  next: string | null;
}

type ReadPage<T> = (paging: { limit: number; after?: string }) => Promise<{ data?: Page<T> }>;

/** Reads a list to its end. afterPage is told how many items have been read. */
export async function readWhole<T>(read: ReadPage<T>, afterPage?: (count: number) => void) {
  const items: T[] = [];
  for (let after: string | undefined; ; ) {
    const page = await answer(read({ limit: 500, after }));
    items.push(...page.items);
    afterPage?.(items.length);
    if (!page.next) return items;
    after = page.next;
  }
}

/** Reads the first items of a list. A page of large items holds fewer than it was asked for, so that can take several. */
export async function readFirst<T>(count: number, read: ReadPage<T>): Promise<Page<T>> {
  const items: T[] = [];
  for (let after: string | undefined; ; ) {
    const { items: more, next } = await answer(read({ limit: count - items.length, after }));
    items.push(...more);
    if (!next || items.length >= count) return { items, next };
    after = next;
  }
}

/** A query for every item of a list that stays short, such as a company's agents. */
export function wholeList<T>(queryKey: QueryKey, read: ReadPage<T>) {
  return queryOptions({ queryKey, queryFn: () => readWhole(read) });
}

function itemsOf<T>({ pages }: { pages: Page<T>[] }) {
  return pages.flatMap((page) => page.items);
}

/** A query for a list that grows without limit. Read it with usePaged. */
export function pagedList<T>(queryKey: QueryKey, read: ReadPage<T>) {
  return infiniteQueryOptions({
    queryKey,
    queryFn: ({ pageParam }) => answer(read({ limit: pageParam ? 200 : 50, after: pageParam })),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (page) => page.next,
    select: itemsOf<T>,
  });
}

/** The items read so far. loadMore suits VirtualList's onEndReached, and is undefined while there is nothing to do. */
export function usePaged<T>(options: ReturnType<typeof pagedList<T>>) {
  const query = useInfiniteQuery(options);
  return { query, loadMore: query.hasNextPage && !query.isFetching ? query.fetchNextPage : undefined };
}

/** The record with this id in the result of a list's query. It is undefined until the list has been read. */
export function byId<T extends { id: string }>({ data }: { data?: T[] }, id: string | null | undefined) {
  return data?.find((record) => record.id === id);
}
