/** Seats that change hands: what a newcomer may claim, and what the owner is asked. */

import { signal } from "@preact/signals";
import type { Player, Spectator } from "../link";
import { claim, giveSeat } from "../state/commands";
import { absentees, audience, me, meWatching, playerOf, players, steers } from "../state/players";
import { closeSheet, screen } from "../state/screen";
import { _ } from "../words";
import { Button, IconButton } from "./buttons";

const dismissed = signal<readonly string[]>([]);
const keyOf = ({ id, claimedPlayerId }: Spectator) => `${id} ${claimedPlayerId}`;

const CLAIMS = "claims";

/** Puts a request away. It is still in the menu. */
function NotNow({ about }: { about: string }) {
  const dismiss = () => {
    dismissed.value = [...dismissed.value, about];
  };
  return <IconButton icon="close" label={_("Not now")} onClick={dismiss} />;
}

/** The seats that the owner can give away. */
export function givable(): Player[] {
  const promised = audience.value.map((each) => each.promisedPlayerId);
  return players.value.filter(({ id, houseBot, connected }) => (houseBot || !connected) && !promised.includes(id));
}

export function ClaimButtons({ among }: { among: readonly Player[] }) {
  const press = (id: string) => () => {
    closeSheet();
    claim(id);
  };
  return (
    <div class="chips">
      {among.map(({ id, name }) => (
        <Button key={id} data-claim={id} onClick={press(id)}>
          {_("I am {name}", { name })}
        </Button>
      ))}
    </div>
  );
}

/** Somebody who got a seat is only asked if the table had to put a number after her name. */
function Claims() {
  const namesake = ({ name }: Player) => me.value?.name.replace(/ \d+$/, "").toLowerCase() === name.toLowerCase();
  const among = absentees.value.filter((each) => !me.value || (screen.value === "waiting" && namesake(each)));
  const { claimedPlayerId, promisedPlayerId } = meWatching.value ?? {};
  if (!among.length || claimedPlayerId || promisedPlayerId || dismissed.value.includes(CLAIMS)) return null;
  return (
    <div class="request claims">
      <p>{_("Were you already playing?")}</p>
      <ClaimButtons among={among} />
      <NotNow about={CLAIMS} />
    </div>
  );
}

function Asked({ spectator }: { spectator: Spectator }) {
  const { id, name } = spectator;
  const claimed = playerOf(spectator.claimedPlayerId);

  return (
    <div class="request" role="alert">
      <p>
        {claimed
          ? _("{name} says that she is {player}, and wants her seat back.", { name, player: claimed.name })
          : _("{name} asks for a seat.", { name })}
      </p>
      {claimed ? (
        <Button data-give-seat={claimed.id} onClick={() => giveSeat(claimed.id, id)}>
          {_("It is her")}
        </Button>
      ) : (
        <Button opens="people">{_("See")}</Button>
      )}
      <NotNow about={keyOf(spectator)} />
    </div>
  );
}

export function Requests() {
  const asking = audience.value
    .filter((each) => each.claimedPlayerId || (each.wantsSeat && givable().length))
    .filter((each) => !each.promisedPlayerId && each !== meWatching.value && !dismissed.value.includes(keyOf(each)));
  const first = asking.find((each) => each.claimedPlayerId) ?? asking[0];
  return steers.value && first ? <Asked spectator={first} /> : <Claims />;
}
