// Connects to a node by its pin: docs/protocol.md, "Pinning".

import { createHash, type X509Certificate } from "node:crypto";
import tls from "node:tls";
import * as grpc from "@grpc/grpc-js";
import { Lost, type Node, type Stub, TableService } from "./protocol.js";

const NAME = "blondes-node";
const HANDSHAKE_MS = 2000;
const OPTIONS = { "grpc.use_local_subchannel_pool": 1, "grpc.enable_http_proxy": 0, "grpc.enable_retries": 0 };

/** In place of a pin, for a port with no TLS. */
export const PLAINTEXT = "plaintext";

export class WrongPin extends Error {}

/** A stub on a connection of its own, and the node as it was reached. */
export type Connection = { stub: Stub; node: Node };

/** An empty pin trusts the certificate that it meets. */
export async function dial({ pin, addresses }: Node): Promise<Connection> {
  if (pin === PLAINTEXT) {
    return {
      stub: new TableService(addresses[0], grpc.credentials.createInsecure(), OPTIONS),
      node: { pin, addresses },
    };
  }
  const attempts = addresses.map(async (address) => {
    const certificate = await fetchCertificate(address);
    const met = createHash("sha256").update(certificate.raw).digest("hex");
    if (!met.startsWith(pin))
      throw new WrongPin(`Somebody else answers at ${address}: its certificate is not the pinned one.`);
    return { address, certificate, met };
  });
  const { address, certificate, met } = await Promise.any(attempts).catch(({ errors }: AggregateError) => {
    const strangers = errors.length > 0 && errors.every((error) => error instanceof WrongPin);
    throw strangers ? errors[0] : new Lost(`Nobody answers at ${addresses.join(", ")}.`);
  });
  const credentials = grpc.credentials.createSsl(Buffer.from(certificate.toString()));
  const stub = new TableService(address, credentials, { ...OPTIONS, "grpc.ssl_target_name_override": NAME });
  return { stub, node: { pin: met, addresses: [address] } };
}

function fetchCertificate(address: string): Promise<X509Certificate> {
  const { hostname, port } = new URL(`tcp://${address}`);
  const host = hostname.replace(/^\[|\]$/g, "");
  const socket = tls.connect({ host, port: +port, servername: NAME, ALPNProtocols: ["h2"], rejectUnauthorized: false });
  return new Promise<X509Certificate>((resolve, reject) => {
    socket.on("secureConnect", () => resolve(socket.getPeerX509Certificate()!));
    socket.on("error", reject).setTimeout(HANDSHAKE_MS, reject);
  }).finally(() => socket.destroy());
}
