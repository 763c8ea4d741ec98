// Plays one match of Les blondes, with the cheapest legal move each time.

import { parseArgs } from "node:util";
import { PLAINTEXT } from "./dial.js";
import { findTable } from "./find.js";
import { readInvite } from "./invite.js";
import { Player, persist } from "./player.js";
import type { Node } from "./protocol.js";

const USAGE = `usage: node dist/main.js [TABLE] [--name NAME] [--passphrase WORDS] [--interface ADDRESS]... [--plaintext]
TABLE is a table's name, HOST:PORT or an invite. Left out, it is BLONDES_INVITE, or BLONDES_ADDRESS with BLONDES_PIN,
or else the only table in sight.`;
const WAIT_SECONDS = 30;
// As long as a dedicated table waits for its players.
const PATIENCE_SECONDS = 600;

// Strangers typed the names, so nothing in them may reach the terminal as a command.
const plain = (text: string) => text.replace(/[\p{Cc}\p{Bidi_Control}]/gu, "");
const say = (line: string) => console.log(plain(line));

async function main(): Promise<void> {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      name: { type: "string", default: "TypeScript" },
      passphrase: { type: "string", default: "" },
      interface: { type: "string", multiple: true, default: [] },
      plaintext: { type: "boolean", default: false },
      help: { type: "boolean", short: "h" },
    },
  });
  if (values.help) return console.log(USAGE);
  const { BLONDES_INVITE, BLONDES_ADDRESS, BLONDES_PIN } = process.env;
  const given = positionals[0] || BLONDES_INVITE || BLONDES_ADDRESS || "";

  async function target(): Promise<{ node: Node; table: string }> {
    const invite = readInvite(given);
    if (invite) return { node: { pin: invite.pin, addresses: [invite.address] }, table: invite.table };
    if (/^(\w{4}-){7}/.test(given)) throw new Error("That invite has a typing mistake.");
    if (!/^\S+:\d+$/.test(given)) return persist(WAIT_SECONDS, () => findTable(given, values.interface));
    const pin = given === BLONDES_ADDRESS ? BLONDES_PIN : undefined;
    return { node: { pin: values.plaintext ? PLAINTEXT : (pin ?? ""), addresses: [given] }, table: "" };
  }

  const { node, table } = await target();
  const player = new Player(node, values.interface, say);
  await persist(WAIT_SECONDS, () => player.join(table, values.name, values.passphrase));
  const { podium, players } = await player.play(PATIENCE_SECONDS);
  const ranked = podium.flatMap((id) => players.filter((each) => each.id === id));
  say(`The match is over: ${ranked.map(({ name, score }) => `${name} ${score}`).join(", ")}.`);
}

main().catch((error: Error) => {
  console.error(plain(error.message));
  process.exitCode = 1;
});
