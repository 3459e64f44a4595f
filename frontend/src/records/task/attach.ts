import { useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { api, at } from "@/api/client";
import { wholeList } from "@/api/lists";
import type { Schemas } from "@/api/records";
import { send } from "@/api/send";

/** Oldest first. */
export const useAttachments = (taskId: string) =>
  useQuery({
    ...wholeList(["attachment", "of", taskId], (paging) => api.GET("/tasks/{id}/attachments", at(taskId, paging))),
    meta: { taskId },
  });

export const readAttachment = async (id: string) => (await send(`/api/v1/attachments/${id}/content`)).blob();

/** The API's limit, by which a large file is refused before it is read. */
const mostMegabytes = 25;

/** Gives the name that the file got, which is another if the task has one of that name. */
export async function upload(taskId: string, file: File) {
  if (file.size > mostMegabytes * 2 ** 20) {
    throw new Error(`It is larger than the limit of ${mostMegabytes} MB. Put it in the workspace instead.`);
  }
  const body = await file.arrayBuffer().catch(() => {
    throw new Error("It cannot be read. If it is a folder, attach an archive of it.");
  });
  // The typed client sends every body as text, so bytes go round it.
  const response = await send(`/api/v1/tasks/${taskId}/attachments?${new URLSearchParams({ name: file.name })}`, {
    method: "POST",
    body,
  });
  const attachment: Schemas["Attachment"] = await response.json();
  return attachment.name;
}

/** One that fails does not hold the others back. */
export async function uploadAll(taskId: string, files: File[]) {
  const refusals: string[] = [];
  for (const file of files) {
    await upload(taskId, file).catch((error: Error) =>
      refusals.push(`${file.name} was not attached. ${error.message}`),
    );
  }
  if (refusals.length > 0) throw new Error(refusals.join("\n"));
}

/** Takes the files that are dropped or pasted anywhere on the screen. While a dialog is open, only that takes them. */
export function useIncomingFiles(take: (files: File[]) => void, inDialog = false) {
  useEffect(() => {
    const listening = new AbortController();
    const { signal } = listening;
    const receive = (event: Event, data: DataTransfer | null) => {
      if (!data?.files.length || Boolean(document.querySelector("[role=dialog]")) !== inDialog) return;
      event.preventDefault();
      take([...data.files]);
    };
    addEventListener("dragover", (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault(), {
      signal,
    });
    addEventListener("drop", (event) => receive(event, event.dataTransfer), { signal });
    document.addEventListener(
      "paste",
      (event) => {
        // Office programs copy a picture of the text along with it.
        const typing =
          document.activeElement?.matches("input, textarea") && event.clipboardData?.types.includes("text/plain");
        if (!typing) receive(event, event.clipboardData);
      },
      { signal },
    );
    return () => listening.abort();
  }, [take, inDialog]);
}
