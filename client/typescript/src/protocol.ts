// The service, loaded from the .proto files, and its refusals.

import { fileURLToPath } from "node:url";
import * as grpc from "@grpc/grpc-js";
import { loadSync } from "@grpc/proto-loader";
import type { ProtoGrpcType } from "./generated/table.js";

export type { Action } from "./generated/blondes/v1/Action.js";
export type { Decision__Output as Decision } from "./generated/blondes/v1/Decision.js";
export type { DescribeResponse__Output as Description } from "./generated/blondes/v1/DescribeResponse.js";
export type { Hand__Output as Hand } from "./generated/blondes/v1/Hand.js";
export type { JoinResponse__Output as Joined } from "./generated/blondes/v1/JoinResponse.js";
export type { LocateResponse__Output as Located } from "./generated/blondes/v1/LocateResponse.js";
export type { Move__Output as Move } from "./generated/blondes/v1/Move.js";
export type { Node__Output as Node } from "./generated/blondes/v1/Node.js";
export type { RoundResult__Output as RoundResult } from "./generated/blondes/v1/RoundResult.js";
export type { Table__Output as Table } from "./generated/blondes/v1/Table.js";
export type { TableServiceClient as Stub } from "./generated/blondes/v1/TableService.js";
export type { WatchResponse__Output as Message } from "./generated/blondes/v1/WatchResponse.js";

const includeDirs = [fileURLToPath(new URL("../../../proto", import.meta.url))];
const definition = loadSync("blondes/v1/table.proto", { includeDirs, enums: String, defaults: true, oneofs: true });
export const { TableService } = (grpc.loadPackageDefinition(definition) as unknown as ProtoGrpcType).blondes.v1;

// Generous for a LAN, and short enough that a dead connection costs no turn.
const CALL_MS = 5000;

/** Makes a unary call, with a deadline. */
export function call<Reply>(start: (options: grpc.CallOptions, done: grpc.requestCallback<Reply>) => void) {
  return new Promise<Reply>((resolve, reject) =>
    start({ deadline: Date.now() + CALL_MS }, (error, reply) => (reply ? resolve(reply) : reject(error))),
  );
}

/** The name of the table's reason, or undefined if it was not the table that said no. */
export function reasonOf(error: unknown): string | undefined {
  return (error as grpc.ServiceError).metadata?.get("blondes-reason")[0]?.toString();
}

/** Whether trying again may help. */
export function isPassing(error: unknown): boolean {
  const { code } = error as grpc.ServiceError;
  if (reasonOf(error)) return code === grpc.status.UNAVAILABLE || code === grpc.status.RESOURCE_EXHAUSTED;
  return error instanceof Lost || typeof code === "number";
}

/** The host is out of reach, for now. */
export class Lost extends Error {}
