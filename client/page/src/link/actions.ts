import type { MessageInitShape } from "@bufbuild/protobuf";
import { type Action, type ActionSchema, Reason } from "../generated/blondes/v1/table_pb";

/** Such as `{ case: "play", value: { rank: 7, count: 2 } }`. */
export type Deed = NonNullable<MessageInitShape<typeof ActionSchema>["kind"]>;

/** Resolves to why it was refused, or to nothing. An answer goes to the open decision. */
export async function act(_deed: Deed): Promise<Reason | undefined> {
  return Reason.NOT_HOST;
}

/** The advice for her open decision, if the host has any. */
export async function hint(): Promise<Action["kind"] | undefined> {
  return undefined;
}
