// Finds a table, and finds its host again: docs/protocol.md, "Following a takeover".

import { dial } from "./dial.js";
import { discover } from "./discover.js";
import { call, type Description, type Located, Lost, type Node, type Stub, type Table } from "./protocol.js";

/** Asks every node at once. Those that do not answer are left out. */
async function askAll<Reply>(nodes: Node[], ask: (stub: Stub) => Promise<Reply>) {
  const asked = nodes.map(async (each) => {
    const { stub, node } = await dial(each);
    return { node, reply: await ask(stub).finally(() => stub.close()) };
  });
  return (await Promise.allSettled(asked)).flatMap((each) => (each.status === "fulfilled" ? [each.value] : []));
}

/** The table in sight with that name, or the only one. */
export async function findTable(name: string, interfaces: string[]): Promise<{ node: Node; table: string }> {
  const nodes = await askAll(await discover(interfaces), (stub) =>
    call<Description>((...rest) => stub.Describe({}, ...rest)),
  );
  const found = nodes.flatMap(({ node, reply }) =>
    reply.tables
      .filter((each) => !name || each.name.toLowerCase() === name.toLowerCase())
      .map(({ id }) => ({ node, table: id })),
  );
  if (found.length > 1) throw new Error("Several tables fit: give a name or an invite.");
  if (!found.length) throw new Lost("No such table is in sight.");
  return found[0];
}

/** The node that now hosts the table that was last seen as `table`, at `last`. */
export async function findHost(table: Table, last: Node, interfaces: string[]): Promise<Node> {
  const locate = (nodes: Node[]) =>
    askAll(nodes, (stub) => call<Located>((...rest) => stub.Locate({ tableId: table.id }, ...rest)));
  const known = [last, ...table.keepers.flatMap(({ node }) => node ?? [])];
  let answers = await locate(known);
  const named = answers
    .flatMap(({ reply }) => reply.host ?? [])
    .filter(({ pin }) => !known.some((each) => each.pin === pin));
  // Whoever is followed gets her token, so a stranger is a last resort.
  const trusted = ({ pin }: Node) => !table.keepers.length || known.some((each) => each.pin === pin);
  if (answers.length) answers = [...answers, ...(await locate(named))];
  else answers = await locate((await discover(interfaces)).filter(trusted));

  const isOurs = (reply: Located) => reply.matchId === table.matchId;
  const held = answers.some(({ reply }) => isOurs(reply) && reply.holding);
  const [best] = answers
    .filter(({ reply }) => reply.hosting && !reply.stalled && (isOurs(reply) || !held))
    .filter(({ reply }) => reply.matchNumber >= table.matchNumber && !(isOurs(reply) && reply.epoch < table.epoch))
    .sort(
      ({ reply: a }, { reply: b }) => +isOurs(b) - +isOurs(a) || b.matchNumber - a.matchNumber || b.epoch - a.epoch,
    );
  if (best) return best.node;
  if (answers.some(({ reply }) => isOurs(reply) && reply.over)) throw new Error("The match ended while she was away.");
  throw new Lost("Nobody hosts the table.");
}
