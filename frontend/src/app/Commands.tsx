import { useEffect } from "react";
import { useLocation, useSearchParams } from "wouter";
import type { Company } from "@/api/records";
import { onCommand } from "@/desktop/commands";
import { overlay } from "@/palette/overlay";
import { Palette } from "@/palette/Palette";
import { Shortcuts } from "@/palette/Shortcuts";
import { chosenCompanyId } from "@/records/company/current";
import { openNewTask } from "@/records/task/NewTask";
import { useValue } from "@/state/value";
import { useKeyAfter, useModifiedShortcut, useShortcut } from "@/ui/shortcut";
import { navigation } from "./screens";

const openPalette = () => overlay.set("palette");
const close = () => overlay.set(undefined);

/** Answers the shortcuts and the window's menus. The palette is not lazy, so that nothing typed right after its key is lost. */
export function Commands({ companies }: { companies: Company[] }) {
  const [, navigate] = useLocation();
  const shown = useValue(overlay);
  useShortcut("c", openNewTask);
  useShortcut("/", openPalette, window);
  useShortcut("?", () => overlay.set("shortcuts"));
  useModifiedShortcut("k", openPalette);
  useKeyAfter("g", (pressed) => {
    const screen = navigation.find(({ key }) => key === pressed);
    if (screen) navigate(screen.path);
  });
  useEffect(
    () =>
      onCommand((command) => {
        overlay.set(command.name === "palette" ? "palette" : undefined);
        if (command.name === "new-task") openNewTask();
        if (command.name === "settings") navigate("/settings");
        if (command.name === "open") navigate(command.path);
      }),
    [navigate],
  );
  // A notification's link names the company of what it leads to.
  const linkedCompany = useSearchParams()[0].get("company");
  useEffect(() => {
    if (linkedCompany) chosenCompanyId.set(linkedCompany);
  }, [linkedCompany]);
  if (shown === "palette") return <Palette navigation={navigation} companies={companies} onClose={close} />;
  return shown === "shortcuts" && <Shortcuts navigation={navigation} onClose={close} />;
}
