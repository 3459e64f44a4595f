import type { Page, Request } from "playwright-core";
import { region } from "./test";

export const streamPath = /\/api\/v1\/events/;

/** For expect.poll: the paragraphs of the transcript that are drawn. */
export const linesOf = (page: Page) => () => region(page, "Transcript").locator("p").allInnerTexts();

/** A list that fills with the page's requests to an address, from now on. */
export function requestsTo(page: Page, address: RegExp) {
  const requests: Request[] = [];
  page.on("request", (request) => address.test(request.url()) && requests.push(request));
  return requests;
}
