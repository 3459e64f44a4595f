import { type NameProps, RecordName } from "@/ui/RecordName";
import { useProjects } from "./queries";

export const ProjectName = (props: NameProps) => <RecordName {...props} list={useProjects()} />;
