import { spawn } from "node:child_process";
import { once } from "node:events";

// Listens on loopback and passes each connection to the stub's Unix socket. It ends when its parent does.
const RELAY = `
const net = require("node:net");
const relay = net.createServer((client) => {
  const stub = net.connect(process.argv[1]);
  client.on("error", () => stub.destroy()).pipe(stub).on("error", () => client.destroy()).pipe(client);
});
relay.listen(0, "127.0.0.1", () => console.log(relay.address().port));
process.stdin.resume().on("end", () => process.exit());
`;

/**
 * A network that holds only loopback, with the stub model on it. `enter` is the command prefix that runs a program
 * there. Only Linux has namespaces, so elsewhere the programs' own settings are all that keeps them offline.
 */
export async function loopbackNetwork(stubSocket: string) {
  const isolated = process.platform === "linux";
  const asRoot = process.getuid?.() === 0;
  const unshare = ["unshare", "--net", ...(asRoot ? [] : ["--map-root-user"])];
  const withLoopback = ["sh", "-c", 'PATH="$PATH:/usr/sbin:/sbin" ip link set lo up && exec "$@"', "sh"];
  const [command, ...args] = [
    ...(isolated ? [...unshare, ...withLoopback] : []),
    process.execPath,
    "-e",
    RELAY,
    stubSocket,
  ];
  const relay = spawn(command, args);
  let complaint = "";
  relay.stderr.on("data", (text) => (complaint += text));
  const [port] = await Promise.race([once(relay.stdout, "data"), once(relay, "close").then(() => [])]);
  if (!port) throw new Error(`These tests need a network namespace (unshare, nsenter and ip): ${complaint}`);
  const nsenter = [
    "nsenter",
    `--target=${relay.pid}`,
    "--net",
    ...(asRoot ? [] : ["--user", "--preserve-credentials"]),
  ];
  return { url: `http://127.0.0.1:${Number(port)}`, enter: isolated ? nsenter : [], close: () => relay.kill() };
}
