import { useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import type { Schemas } from "@/api/records";
import { plain } from "@/text/plain";
import { CheckField } from "@/ui/CheckField";
import { FolderField } from "@/ui/FolderField";
import { useDraftChoice } from "@/ui/useDraftField";
import { readFolder } from "./setUp";

/** A path that is still being typed is not looked at. */
const typingMs = 250;

/** The folder, with how work is done in it. Its check is sent only if the person has been shown it. */
export function FolderFields({ offersCheck }: { offersCheck: boolean }) {
  const [path] = useDraftChoice("localPath", "");
  const folder = useFolderDefaults(path.trim());
  return (
    <>
      <FolderField name="localPath" autoFocus hint={hintOf(folder)} />
      {offersCheck && folder?.checkCommand && (
        <>
          <CheckField
            name="check"
            defaultChecked
            label={`Merge only what passes “${folder.checkCommand}”`}
            hint={folder.setupCommand && `“${folder.setupCommand}” runs first in each working copy.`}
          />
          <input type="hidden" name="setupCommand" value={folder.setupCommand} />
          <input type="hidden" name="checkCommand" value={folder.checkCommand} />
        </>
      )}
    </>
  );
}

function hintOf(folder?: Schemas["QuickTaskFolderDefaults"]) {
  if (!folder) return "Where the work is done, such as a git repository.";
  if (!folder.branch)
    return "Agents change the files in this folder itself. In a git repository they would work in a copy.";
  return `Each task gets a copy of what is committed on ${plain(folder.branch)}. Your files change only when its work is merged.`;
}

/** It is undefined for a path that cannot be used. Starting says why. */
function useFolderDefaults(path: string) {
  const [settled, setSettled] = useState(path);
  useEffect(() => {
    const timer = setTimeout(setSettled, typingMs, path);
    return () => clearTimeout(timer);
  }, [path]);
  return useQuery({
    queryKey: ["folder", path],
    queryFn: () => readFolder(path),
    enabled: path !== "" && path === settled,
    // No event says that a folder has changed, which is done in another window.
    refetchOnWindowFocus: "always",
    gcTime: 0,
  }).data;
}
