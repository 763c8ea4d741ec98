/** Plans which cards fly where, from one change. It touches neither the state nor the page. */

import type { Change } from "../link";

/** All three are CSS selectors. */
export interface Flight {
  cards: string;
  from: string;
  /** Unset when the cards fly to where they are already drawn. Otherwise a copy of them makes the journey. */
  to?: string;
}

export function plan({ after, events }: Change): Flight[] {
  const place = (seat?: number) => (seat === after.hand?.seat ? "#hand" : `[data-seat="${seat}"] .portrait`);
  const gift = (receiver?: number) => `[data-exchange="${receiver}"] .set`;
  const exchanges = after.round?.exchanges ?? [];

  return events.flatMap(({ kind }): Flight[] => {
    if (kind.case === "moved" && kind.value.play) return [{ cards: ".pile-top .card", from: place(kind.value.seat) }];
    if (kind.case === "roundStarted") {
      return exchanges.map(({ payer, receiver }) => ({
        cards: gift(receiver),
        from: place(payer),
        to: place(receiver),
      }));
    }
    if (kind.case !== "gaveBack") return [];
    const { seat } = kind.value;
    const payer = exchanges.find(({ receiver }) => receiver === seat)?.payer;
    return [{ cards: gift(seat), from: place(seat), to: place(payer) }];
  });
}
