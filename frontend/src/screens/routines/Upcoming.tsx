import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { answer, api } from "@/api/client";

interface Props {
  schedule: string;
  timeZone: string;
  count: number;
}

/** The next firings of a schedule, as the clock in its own zone shows them, or what is wrong with it. */
export function Upcoming({ schedule, timeZone, count }: Props) {
  const { data, error } = useQuery({
    queryKey: ["routine", "preview", schedule, timeZone],
    queryFn: async () => {
      const { times } = await answer(api.GET("/schedule-preview", { params: { query: { schedule, timeZone } } }));
      const format = new Intl.DateTimeFormat("en", {
        timeZone,
        weekday: "short",
        month: "short",
        day: "numeric",
        year: "numeric",
        hour: "numeric",
        minute: "2-digit",
      });
      return times.map((at) => ({ at, text: format.format(new Date(at)) }));
    },
    placeholderData: keepPreviousData,
    retry: false,
    gcTime: 0,
  });
  if (error) return <p className="wrap-anywhere text-bad">{error.message}</p>;
  return (
    <ol aria-label="Next times">
      {data?.slice(0, count).map(({ at, text }) => (
        <li key={at}>{text}</li>
      ))}
    </ol>
  );
}
