import {
  Bot,
  Building2,
  FileText,
  FolderKanban,
  Keyboard,
  type LucideIcon,
  Plus,
  SquarePen,
  SunMoon,
} from "lucide-react";
import { useLocation } from "wouter";
import type { Company } from "@/api/records";
import { useMaySetUp } from "@/api/rights";
import { useTeam } from "@/records/agent/queries";
import { chosenCompanyId, useCompany } from "@/records/company/current";
import { useProjects } from "@/records/project/queries";
import { openNewTask } from "@/records/task/NewTask";
import type { NavEntry } from "@/screens/route";
import { theme, themes } from "@/ui/theme";
import { overlay } from "./overlay";

interface Entry {
  id: string;
  label: string;
  icon: LucideIcon;
  keys?: string[];
  /** Other words that find it. */
  aliases?: string;
  run(): void;
}

/** The places and actions whose label has every word of the search, by heading. */
export function useEntries(navigation: NavEntry[], companies: Company[], search: string) {
  const maySetUp = useMaySetUp();
  const [, navigate] = useLocation();
  const current = useCompany();
  const agents = useTeam() ?? [];
  const projects = useProjects().data ?? [];
  const place = (path: string, label: string, icon: LucideIcon) => ({
    id: path,
    label,
    icon,
    run: () => navigate(path),
  });

  const groups: Record<string, Entry[]> = {
    "Go to": navigation
      .filter(({ setUp }) => maySetUp || !setUp)
      .map(({ path, label, icon, key, aliases }) => ({
        ...place(path, label, icon),
        keys: ["g", key],
        aliases,
      })),
    Actions: [
      { id: "new-task", label: "New task", icon: SquarePen, keys: ["c"], run: () => openNewTask() },
      place("/new-document", "New document", FileText),
      ...(maySetUp ? [place("/new-company", "New company", Plus)] : []),
      {
        id: "shortcuts",
        label: "Keyboard shortcuts",
        icon: Keyboard,
        keys: ["?"],
        run: () => overlay.set("shortcuts"),
      },
      ...themes.map(({ value, label }) => ({
        id: value,
        label: `${label} theme`,
        icon: SunMoon,
        run: () => theme.set(value),
      })),
    ],
    Agents: agents.map(({ id, name }) => place(`/agents/${id}`, name, Bot)),
    Projects: projects.map(({ id, name }) => place(`/projects/${id}`, name, FolderKanban)),
    Companies: companies
      .filter(({ id }) => id !== current.id)
      .map(({ id, name }) => ({
        id,
        label: `Switch to ${name}`,
        icon: Building2,
        run: () => {
          navigate("/");
          chosenCompanyId.set(id);
        },
      })),
  };
  const words = search.toLowerCase().split(/\s+/);
  const wanted = ({ label, aliases = "" }: Entry) =>
    words.every((word) => `${label} ${aliases}`.toLowerCase().includes(word));
  return Object.entries(groups)
    .map(([heading, entries]) => ({ heading, entries: entries.filter(wanted) }))
    .filter(({ entries }) => entries.length > 0);
}
