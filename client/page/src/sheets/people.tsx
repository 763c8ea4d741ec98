/** Who is here, and what the owner can do about each of them. */

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { Portrait, type Sitter } from "../art/portrait";
import * as link from "../link";
import { Title } from "../link";
import { Button } from "../parts/buttons";
import { givable } from "../parts/requests";
import { act, giveSeat } from "../state/commands";
import { audience, inMatch, nameOf, players, sitter, steers } from "../state/players";
import { closeSheet } from "../state/screen";
import { _ } from "../words";
import * as words from "../words/game";

const BOT_LEVELS = { lowest: Title.BLONDE, casual: Title.ROUSSE, master: Title.BRUNE };

export function AddBot() {
  const add = (strategy: string) => () => {
    closeSheet();
    act({ case: "addBot", value: { strategy } });
  };
  return (
    <div class="tiles levels">
      {Object.entries(BOT_LEVELS).map(([strategy, title]) => (
        <Button key={strategy} class="tile" data-level={strategy} onClick={add(strategy)}>
          <Portrait name={strategy} title={title} robot />
          {words.level(strategy)}
        </Button>
      ))}
    </div>
  );
}

/** It asks first, since nothing undoes it. */
function Remove({ id, warning }: { id: string; warning?: string }) {
  const [asked, setAsked] = useState(false);
  return (
    <>
      <Button data-remove={id} aria-expanded={asked} onClick={() => setAsked(!asked)}>
        {asked ? _("Keep her") : _("Remove")}
      </Button>
      {asked && (
        <div class="confirm">
          {warning && <p class="small">{warning}</p>}
          <Button class="button danger" onClick={() => act({ case: "remove", value: { id } })}>
            {_("Yes, remove her")}
          </Button>
        </div>
      )}
    </>
  );
}

function Person({ who, note, children }: { who: Sitter; note: string; children: ComponentChildren }) {
  return (
    <li class="person">
      <Portrait {...who} />
      <p>
        <bdi>{who.name}</bdi>
        <small>{note}</small>
      </p>
      {steers.value && <div class="chips">{children}</div>}
    </li>
  );
}

function Seated({ player }: { player: link.Player }) {
  const { id, houseBot, standIn } = player;
  const other = id !== link.viewerId.value;
  const note = [id === link.table.value?.ownerId && _("owner"), words.presence(player)].filter(Boolean).join(", ");
  const callStandIn = () => act({ case: "standIn", value: { active: true, playerId: id } });
  return (
    <Person who={sitter(id)} note={note}>
      {other && inMatch.value && !houseBot && !standIn && (
        <Button data-stand-in={id} onClick={callStandIn}>
          {_("Call a stand-in")}
        </Button>
      )}
      {other && !(inMatch.value && houseBot) && (
        <Remove id={id} warning={inMatch.value ? _("A bot takes her place until the end of the match.") : ""} />
      )}
    </Person>
  );
}

function Watcher({ spectator: { id, name, wantsSeat, promisedPlayerId } }: { spectator: link.Spectator }) {
  const note = wantsSeat ? _("asks for a seat") : _("watching");
  const promise = promisedPlayerId && _("takes {name}'s seat next round", { name: nameOf(promisedPlayerId) });
  return (
    <Person who={{ name, title: Title.UNSPECIFIED }} note={promise || note}>
      {!promise &&
        givable().map((place) => (
          <Button key={place.id} data-give={place.id} onClick={() => giveSeat(place.id, id)}>
            {_("Give her {name}'s seat", { name: place.name })}
          </Button>
        ))}
      {id !== link.viewerId.value && <Remove id={id} />}
    </Person>
  );
}

export function People() {
  const watchers = (asking: boolean) =>
    audience.value
      .filter((each) => each.wantsSeat === asking)
      .map((each) => <Watcher key={each.id} spectator={each} />);
  return (
    <ul>
      {watchers(true)}
      {players.value.map((player) => (
        <Seated key={player.id} player={player} />
      ))}
      {watchers(false)}
    </ul>
  );
}
