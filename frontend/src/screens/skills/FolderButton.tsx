import { FolderOpen } from "lucide-react";
import { useRef } from "react";
import type { Schemas } from "@/api/records";
import { base64Of } from "@/desktop/save";
import { useStale } from "@/live/connection";
import { useAction } from "@/ui/Action";
import { Button } from "@/ui/Button";

/** The API's limits, by which a large folder is refused before it is read. */
const most = { files: 2000, megabytes: 25 };

const litter = /\/(\.git|\.DS_Store|__pycache__)(\/|$)/;

async function skillFileOf(file: File): Promise<Schemas["SkillFile"]> {
  return {
    path: file.webkitRelativePath.replace(/^[^/]*\//, "") || file.name,
    content: await base64Of(file),
    // A page is not told a file's mode.
    executable: (await file.slice(0, 2).text()) === "#!",
  };
}

async function readFolder(chosen: File[]) {
  const files = chosen.filter((file) => !litter.test(file.webkitRelativePath));
  if (files.length > most.files || files.reduce((sum, { size }) => sum + size, 0) > most.megabytes * 2 ** 20) {
    throw new Error(
      `The folder is past the limit for a skill, of ${most.files} files and ${most.megabytes} MB in all. Take out what the instructions do not use.`,
    );
  }
  return Promise.all(files.map(skillFileOf));
}

/** Lets the person choose a skill's folder, and sends its files. */
export function FolderButton({
  send,
  children,
}: {
  send(folder: Schemas["SkillFile"][]): Promise<unknown>;
  children: string;
}) {
  const input = useRef<HTMLInputElement>(null);
  const action = useAction(async (files: File[]) => send(await readFolder(files)));
  return (
    <>
      <Button icon={FolderOpen} disabled={useStale() || action.isPending} onClick={() => input.current?.click()}>
        {children}
      </Button>
      <input
        ref={input}
        type="file"
        hidden
        {...{ webkitdirectory: "" }}
        onChange={({ target }) => {
          action.mutate([...(target.files ?? [])]);
          target.value = "";
        }}
      />
    </>
  );
}
