import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { type AddressInfo, connect, createServer } from "node:net";
import { join } from "node:path";
import { pipeline } from "node:stream";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished } from "vitest";
import { type App, patience } from "./app";

const config = fileURLToPath(new URL("../../../tests/rest/testdata/Caddyfile", import.meta.url));

const certify =
  "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj /CN=agents.localhost " +
  "-addext subjectAltName=DNS:agents.localhost -keyout key.pem -out certificate.pem";

/** Starts Caddy in front of the app, and returns its address. Chromium takes any name under localhost for this computer. */
export async function behindCaddy(app: App) {
  const folder = app.folder("caddy");
  const socket = join(folder, "socket");
  execFileSync("openssl", certify.split(" "), { cwd: folder, stdio: "ignore" });
  const caddy = spawn("caddy", ["run", "--config", config], {
    env: { HOME: folder, FOLDER: folder, APP_URL: app.url, HOST_HEADER: "{http.request.hostport}" },
    stdio: "ignore",
  });
  // Caddy cannot choose a free port, so this one passes bytes to its socket.
  const port = createServer((client) => pipeline(client, connect(socket), client, () => {})).listen(0, "127.0.0.1");
  onTestFinished(() => {
    caddy.kill("SIGKILL");
    port.close();
  });
  await Promise.all([once(caddy, "spawn"), once(port, "listening")]);
  await expect.poll(() => existsSync(socket), patience).toBe(true);
  return `https://agents.localhost:${(port.address() as AddressInfo).port}`;
}
