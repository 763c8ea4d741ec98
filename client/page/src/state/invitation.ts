/** The addresses by which friends and a TV reach this table. */

import { computed } from "@preact/signals";
import * as link from "../link";

// Nobody else can reach the address by which a laptop calls itself.
const LOOPBACK = /^(localhost|127\.[\d.]+|\[::1\])$/;

export const invitation = computed(() => {
  const table = link.table.value;
  const origin = (LOOPBACK.test(location.hostname) && table?.doors[0]) || location.origin;
  const fragment = table ? `#${[table.id, table.ticket].filter(Boolean).join(".")}` : location.hash;
  return { address: origin.replace("http://", ""), phone: `${origin}/${fragment}`, tv: `${origin}/tv${fragment}` };
});
