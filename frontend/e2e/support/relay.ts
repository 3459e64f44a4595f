import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import type { App } from "./app";

interface Link {
  page: Socket;
  app: Socket;
  /** The head of the latest request. */
  request: string;
}

/** A proxy that leads only to the app, so that a test can cut or stall the page's connections. */
export async function startRelay({ url }: App) {
  const links = new Set<Link>();
  const server = createServer((page) => {
    const link = { page, app: connect(Number(new URL(url).port), "127.0.0.1"), request: "" };
    links.add(link);
    page.on("data", (data) => {
      link.request = String(data);
    });
    for (const socket of [page, link.app]) socket.on("error", () => {}).on("close", () => cut(link));
    page.pipe(link.app).pipe(page);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");

  function cut(link: Link) {
    links.delete(link);
    link.page.destroy();
    link.app.destroy();
  }
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    /** The open connections that stream a transcript. */
    streams: () => [...links].filter(({ request }) => request.includes("/api/v1/events?runs=")),
    cut,
    /** Kills every open connection as a sleep does: it passes nothing on, and tells neither side. New ones work. */
    stallAll() {
      for (const link of links) {
        link.page.unpipe();
        link.app.unpipe();
      }
    },
    close() {
      links.forEach(cut);
      server.close();
    },
  };
}
