// Finds nodes by mDNS, on IPv4: docs/protocol.md, "Discovery".

import { BlockList } from "node:net";
import { networkInterfaces } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import type { Answer } from "dns-packet";
import multicastDns from "multicast-dns";
import type { Node } from "./protocol.js";

const SERVICE = "_blondes._tcp.local";
// A node that has just spoken holds its next answer back for a little over a second.
const LISTEN_MS = 1500;

/** The nodes that answer one question. With `chosen`, only on the networks where this machine has those addresses. */
export async function discover(chosen: string[]): Promise<Node[]> {
  const own = Object.values(networkInterfaces()).flatMap((each) => each ?? []);
  const links = own.filter(({ family, address }) => family === "IPv4" && (!chosen.length || chosen.includes(address)));
  const networks = new BlockList();
  const records: Answer[] = [];
  const sockets = links.map(({ address, cidr }) => {
    networks.addSubnet(address, Number(cidr?.split("/")[1] ?? 32));
    const socket = multicastDns({ interface: address, bind: "0.0.0.0" });
    socket.on("error", () => {}); // An address or an invite still works where mDNS does not.
    socket.on("response", ({ answers, additionals }) => records.push(...(answers ?? []), ...(additionals ?? [])));
    socket.query(SERVICE, "PTR");
    return socket;
  });
  await sleep(LISTEN_MS);
  for (const socket of sockets) socket.destroy();

  const nodes = new Map<string, Node>();
  for (const service of records) {
    if (service.type !== "SRV" || !service.name.endsWith(SERVICE)) continue;
    const { target, port } = service.data;
    const txt = records
      .flatMap((each) => (each.type === "TXT" && each.name === service.name ? each.data : []))
      .map(String);
    const hosts = records.flatMap((each) => (each.type === "A" && each.name === target ? each.data : []));
    const addresses = [...new Set(hosts)].filter((host) => networks.check(host)).map((host) => `${host}:${port}`);
    const pin = txt.find((entry) => /^pin=[0-9a-f]{64}$/.test(entry))?.slice("pin=".length);
    if (pin && txt.includes("v=1") && addresses.length) nodes.set(pin, { pin, addresses });
  }
  return [...nodes.values()];
}
