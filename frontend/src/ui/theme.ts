import { Value } from "@/state/value";

export const themes = [
  { value: "system", label: "System" },
  { value: "light", label: "Light" },
  { value: "dark", label: "Dark" },
] as const;

const storageKey = "agentco.theme";

export const theme = new Value(
  themes.find(({ value }) => value === localStorage.getItem(storageKey))?.value ?? "system",
);

/** Applies the chosen theme now and whenever it, or the system's, changes. */
export function followTheme() {
  const systemDark = matchMedia("(prefers-color-scheme: dark)");
  const apply = () => {
    const system = systemDark.matches ? "dark" : "light";
    const root = document.documentElement;
    root.dataset.theme = theme.get() === "system" ? system : theme.get();
    // A phone paints its own bars in this colour.
    const colour = getComputedStyle(root).getPropertyValue("--color-page");
    document.querySelector("meta[name=theme-color]")?.setAttribute("content", colour);
  };
  systemDark.addEventListener("change", apply);
  theme.subscribe(() => {
    localStorage.setItem(storageKey, theme.get());
    apply();
  });
  apply();
}
