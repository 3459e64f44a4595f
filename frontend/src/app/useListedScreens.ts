import { useQuery } from "@tanstack/react-query";
import { useLocation } from "wouter";
import { answer, api, at } from "@/api/client";
import { useMaySetUp } from "@/api/rights";
import { useCompany } from "@/records/company/current";
import { isOpen, navigation } from "./screens";

/** The sidebar's entries: those that everyone has, those that the company uses, and the one that is open. */
export function useListedScreens() {
  const maySetUp = useMaySetUp();
  const [location] = useLocation();
  const { id } = useCompany();
  const { data: features } = useQuery({
    queryKey: ["features", id],
    queryFn: () => answer(api.GET("/companies/{id}/features", at(id))),
  });
  return navigation
    .filter(({ tabOf, setUp }) => !tabOf && (maySetUp || !setUp))
    .map((entry) => ({ ...entry, open: isOpen(entry, location) }))
    .filter(({ open, listedWhen }) => open || !listedWhen || (listedWhen !== "open" && features?.[listedWhen]));
}
