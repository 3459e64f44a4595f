import type { Page, Request } from "playwright-core";
import { region } from "./test";

export const streamPath = /\/api\/v1\/events/;

/** For expect.poll: the paragraphs of steps that are drawn, in a run's transcript or a task's conversation. */
export const linesOf = (page: Page) => () =>
  region(page, "Transcript").or(region(page, "Conversation")).locator("p:not(article p)").allInnerTexts();

/** A list that fills with the page's requests to an address, from now on. */
export function requestsTo(page: Page, address: RegExp) {
  const requests: Request[] = [];
  page.on("request", (request) => address.test(request.url()) && requests.push(request));
  return requests;
}
