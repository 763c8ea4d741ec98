// The table's service, at the door that served this page.

import { type CallOptions, ConnectError, createClient } from "@connectrpc/connect";
import { createConnectTransport } from "@connectrpc/connect-web";
import { Reason, ReasonSchema, TableService } from "../generated/blondes/v1/table_pb";
import { recallInTab, rememberInTab } from "./memory";
import { type Place, randomWord } from "./place";

/** A door waits about 6 s for a new host before it refuses a call. */
export const CALL_MS = 9000;

const ownBuild = document.querySelector("script[src^='/static/']")?.getAttribute("src")?.split("/")[2];
let run = randomWord();

/** Only once for each build, in case a cache keeps serving the old page. */
function reloadIfOld(doorBuild: string | null): void {
  if (!doorBuild || doorBuild === ownBuild || doorBuild === recallInTab("reloadedFor")) return;
  rememberInTab("reloadedFor", doorBuild);
  location.reload();
}

export const service = createClient(
  TableService,
  createConnectTransport({
    baseUrl: location.origin,
    useBinaryFormat: true,
    async fetch(request, options) {
      const response = await fetch(request, options);
      reloadIfOld(response.headers.get("blondes-page"));
      return response;
    },
  }),
);

export function as({ tableId, token }: Place, signal?: AbortSignal): CallOptions {
  return { signal, headers: { "blondes-table": tableId, "blondes-token": token, "blondes-run": run } };
}

/** The host refuses a run that was replaced. A new one may take the seat back. */
export function startNewRun(): void {
  run = randomWord();
}

/** A failure of the network has no reason, and calls for the same cure as a lost host. */
export function reasonOf(error: unknown): Reason {
  const name = /^REASON_\w+/.exec(ConnectError.from(error).rawMessage)?.[0];
  return ReasonSchema.values.find((value) => value.name === name)?.number ?? Reason.NOT_HOST;
}

/** The same call may succeed later. */
export function passes(reason: Reason): boolean {
  return [Reason.NOT_HOST, Reason.MOVED, Reason.UNKNOWN_TOKEN, Reason.TOO_MANY, Reason.TOO_SLOW].includes(reason);
}
