import { useEffect } from "react";
import { api } from "@/api/client";
import { queryClient } from "@/live/connection";
import { statusQuery } from "@/records/inbox/queries";

const everyMs = 60_000;

/** What shows that somebody is there. A window that is left open all night sends none of these. */
const signsOfLife = ["pointerdown", "pointermove", "keydown", "focus"];

async function noteLook(clear: boolean) {
  await api.POST("/status/seen", { body: { clear } });
  // No event follows the write, and a look after a while away moves the beginning.
  await queryClient.invalidateQueries({ queryKey: statusQuery.queryKey });
}

export const startAfresh = () => noteLook(true);

/** Tells the app that the person is looking at the status, from when it is shown. */
export function useNoteLooks(shown: boolean) {
  useEffect(() => {
    if (!shown) return;
    let noted = 0;
    const look = () => {
      if (document.hidden || Date.now() - noted < everyMs) return;
      noted = Date.now();
      // If it fails, the next status only begins earlier.
      noteLook(false).catch(() => {});
    };
    // A page can load with nobody there, as after an upgrade. It has the focus only if somebody may be.
    if (document.hasFocus()) look();
    for (const sign of signsOfLife) addEventListener(sign, look);
    document.addEventListener("visibilitychange", look);
    return () => {
      for (const sign of signsOfLife) removeEventListener(sign, look);
      document.removeEventListener("visibilitychange", look);
    };
  }, [shown]);
}
