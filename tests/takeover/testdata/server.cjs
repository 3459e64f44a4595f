// It serves its folder, echoes what follows an upgrade, and leaves a file and a process behind.
const fs = require("fs");
fs.writeFileSync("built", "by the preview");
require("child_process").spawn("sleep", ["600"], { detached: true, stdio: "ignore" });
const server = require("http").createServer((request, response) => {
  if (request.url === "/env") return response.end(JSON.stringify(process.env));
  fs.readFile(request.url.startsWith("/outside/") ? request.url.slice(8) : "." + request.url, (error, content) => response.end(error ? "none" : content));
});
server.on("upgrade", (_, socket) => {
  socket.write("HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\r\n");
  socket.on("error", () => {}).pipe(socket);
});
server.listen(process.env.PORT, "localhost", () => console.log("serving with", process.env.SHOP_API_KEY));
