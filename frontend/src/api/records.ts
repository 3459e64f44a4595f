export interface Event {
  id: number;
  type: string;
  text?: string;
  runId?: string;
  callId?: string;
}
