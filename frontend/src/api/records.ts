import type { components } from "./schema.gen";

/** Every body of the API by name, such as Schemas["TaskFields"]. */
export type Schemas = components["schemas"];

export type Agent = Schemas["Agent"];
export type Approval = Schemas["Approval"];
export type Channel = Schemas["Channel"];
export type Company = Schemas["Company"];
export type Connector = Schemas["Connector"];
export type Event = Schemas["Event"];
export type Goal = Schemas["Goal"];
export type InboxItem = Schemas["InboxItem"];
export type Operation = Schemas["Operation"];
export type Project = Schemas["Project"];
export type Run = Schemas["Run"];
export type Task = Schemas["Task"];
export type Workspace = Schemas["Workspace"];
