/** The game in six pictures. It turns its own pages, until she turns one. */

import { useEffect, useState } from "preact/hooks";
import { CardSet } from "../art/card";
import { Icon } from "../art/icons";
import { Portrait } from "../art/portrait";
import { isTv, Title } from "../link";
import { moving } from "../state/options";
import { _, N_ } from "../words";
import { IconButton } from "./buttons";

const PAGE_MS = 5500;
const BRUNE = <Portrait name="Josette" title={Title.BRUNE} />;
const BLONDE = <Portrait name="Margot" title={Title.BLONDE} />;
const THEN = <Icon name="arrow" />;
const set = (...ranks: number[]) => <CardSet ranks={ranks} />;

const PAGES = [
  { text: N_("Be the first to get rid of your cards. 10 is the strongest."), picture: [set(1, 3, 5, 7, 9, 10)] },
  { text: N_("The leader lays one card, or several of one rank."), picture: [set(5), set(3, 3), set(7, 7, 7)] },
  { text: N_("In turn, lay as many cards of a higher rank, or pass."), picture: [set(3, 3), THEN, set(6, 6)] },
  { text: N_("When all the others pass, the highest play leads again."), picture: [set(9, 9), THEN, set(2)] },
  { text: N_("The first out becomes the Brune. The last is the Blonde."), picture: [BRUNE, BLONDE] },
  { text: N_("The Blonde then owes the Brune her two best cards!"), picture: [BLONDE, set(9, 10), THEN, BRUNE] },
];

export function Lesson() {
  const [number, setNumber] = useState(0);
  const [byHand, setByHand] = useState(false);
  const turnPage = (step: number) => setNumber((number + step + PAGES.length) % PAGES.length);
  const turning = isTv || (!byHand && moving.value && number < PAGES.length - 1);
  useEffect(() => {
    if (!turning) return;
    const timer = setTimeout(() => turnPage(1), PAGE_MS);
    return () => clearTimeout(timer);
  }, [number, turning]);
  const turnByHand = (step: number) => () => {
    setByHand(true);
    turnPage(step);
  };
  const page = PAGES[number];
  return (
    <section class="lesson panel" aria-labelledby="lesson">
      <h2 id="lesson">{_("The game in half a minute")}</h2>
      <div class="picture" key={number}>
        {page?.picture}
      </div>
      <p aria-live={byHand ? "polite" : "off"}>{_(page?.text ?? "")}</p>
      <div class="dots" aria-hidden="true">
        {PAGES.map(({ text }, index) => (
          <i key={text} class={index === number ? "on" : ""} />
        ))}
      </div>
      {!isTv && <IconButton class="turn back" icon="back" label={_("Previous")} onClick={turnByHand(-1)} />}
      {!isTv && <IconButton class="turn next" icon="next" label={_("Next")} onClick={turnByHand(1)} />}
    </section>
  );
}
