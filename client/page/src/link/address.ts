// What an address carries. A QR code's fragment is `#TABLE_ID.TICKET`, and that of a move between doors `#!JSON`.

/** What a tab takes to another door. Anybody can write an address, so its reader trusts none of it. */
export interface Luggage {
  place?: unknown;
  preferences?: unknown;
  /** An answer that the lost door never acknowledged. */
  answer?: unknown;
}

export interface Arrival {
  tableId?: string;
  ticket?: string;
  luggage?: Luggage;
}

/** Table ids, tickets and tokens go in headers and paths. */
export const WORD = /^[\w-]{1,128}$/;

function read(fragment: string): Arrival {
  if (fragment.startsWith("!")) {
    try {
      return { luggage: { ...JSON.parse(decodeURIComponent(fragment.slice(1))) } };
    } catch {
      return {};
    }
  }
  const [tableId = "", ticket = ""] = fragment.split(".");
  return WORD.test(tableId) ? { tableId, ticket: WORD.test(ticket) ? ticket : undefined } : {};
}

export const arrival = read(location.hash.slice(1));

export function addressAt(door: string, luggage: Luggage): string {
  return `${door}${location.pathname}#!${encodeURIComponent(JSON.stringify(luggage))}`;
}

/** The origin of a plain HTTP address, and nothing for any other text. */
export function originOf(address: string): string | undefined {
  try {
    const { protocol, origin } = new URL(address);
    return protocol === "http:" ? origin : undefined;
  } catch {
    return undefined;
  }
}
