import { useQuery } from "@tanstack/react-query";
import { Paperclip } from "lucide-react";
import type { Schemas } from "@/api/records";
import { readAttachment } from "@/records/task/attach";
import { formatSize } from "@/text/format";

const largestShown = 5 * 2 ** 20;

/** The page's policy lets an image come from a data address, and from nowhere else. */
async function dataAddressOf(id: string, type: string) {
  const reader = new FileReader();
  reader.readAsDataURL(new Blob([await readAttachment(id)], { type }));
  await new Promise((resolve) => reader.addEventListener("loadend", resolve));
  return String(reader.result);
}

/** A file that the person has attached. An image is shown. */
export function Attached({ attachment: { id, name, size } }: { attachment: Schemas["Attachment"] }) {
  const format = /\.(png|jpe?g|gif|webp)$/i.exec(name)?.[1];
  const image = useQuery({
    queryKey: ["image", id],
    queryFn: () => dataAddressOf(id, `image/${format}`),
    enabled: format !== undefined && size <= largestShown,
  }).data;
  return (
    <figure className="flex flex-col items-start gap-1 px-4 py-1.5">
      {image && <img src={image} alt={name} className="max-h-40 max-w-full rounded-md border" />}
      <figcaption className="wrap-anywhere flex items-center gap-1.5 text-muted text-sm">
        <Paperclip aria-hidden className="size-3.5 shrink-0" />
        You attached {name}, {formatSize(size)}
      </figcaption>
    </figure>
  );
}
