/** Who is here, and what the owner can do about each of them. */

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { Portrait, type Sitter } from "../art/portrait";
import * as link from "../link";
import { Title } from "../link";
import { Button } from "../parts/buttons";
import { TableHeading } from "../parts/evening";
import { act, giveSeat } from "../state/commands";
import { organises, otherTables, presides } from "../state/evening";
import { audience, inMatch, isScreen, nameOf, players, sitter, steers } from "../state/players";
import { awaitsAYes, givable, hostAdmits, sayYes } from "../state/requests";
import { closeSheet } from "../state/screen";
import { _ } from "../words";
import * as words from "../words/game";
import { Switch } from "./controls";

type Somebody = link.Player | link.Spectator;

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

const isBot = (who: Somebody) => "houseBot" in who && Boolean(who.houseBot);

/** A removal asks first, since nothing undoes it. */
function Discipline({ who, warning }: { who: Somebody; warning?: string }) {
  const [asked, setAsked] = useState(false);
  const { id, muted } = who;
  const person = hostAdmits.value && !isBot(who);
  const remove = (bar: boolean) => () => act({ case: "remove", value: { id, bar } });
  if (id === link.viewerId.value) return null;
  return (
    <>
      {person && (
        <Button data-mute={id} onClick={() => act({ case: "mute", value: { id, muted: !muted } })}>
          {muted ? _("Let her talk") : _("Silence")}
        </Button>
      )}
      <Button data-remove={id} aria-expanded={asked} onClick={() => setAsked(!asked)}>
        {asked ? _("Keep her") : _("Remove")}
      </Button>
      {asked && (
        <div class="confirm">
          {warning && <p class="small">{warning}</p>}
          <Button class="button danger" onClick={remove(false)}>
            {_("Yes, remove her")}
          </Button>
          {person && (
            <Button class="button danger" data-bar onClick={remove(true)}>
              {_("Remove her for good")}
            </Button>
          )}
        </div>
      )}
    </>
  );
}

function Person({ who, notes, children }: { who: Sitter; notes: unknown[]; children: ComponentChildren }) {
  return (
    <li class="person">
      <Portrait {...who} />
      <p>
        <bdi>{who.name}</bdi>
        <small>{notes.filter(Boolean).join(", ")}</small>
      </p>
      {steers.value && <div class="chips">{children}</div>}
    </li>
  );
}

function Seated({ player }: { player: link.Player }) {
  const { id, houseBot, standIn, dropping, muted } = player;
  const notes = [
    id === link.table.value?.ownerId && _("owner"),
    words.presence(player),
    dropping && _("goes at the next deal"),
    muted && _("silenced"),
  ];
  const callStandIn = () => act({ case: "standIn", value: { active: true, playerId: id } });
  return (
    <Person who={sitter(id)} notes={notes}>
      {inMatch.value && id !== link.viewerId.value && !houseBot && !standIn && (
        <Button data-stand-in={id} onClick={callStandIn}>
          {_("Call a stand-in")}
        </Button>
      )}
      {inMatch.value && houseBot && !dropping && hostAdmits.value && (
        <Button data-drop={id} onClick={() => act({ case: "drop", value: { playerId: id } })}>
          {_("Drop this place")}
        </Button>
      )}
      {!(inMatch.value && houseBot) && (
        <Discipline
          who={player}
          warning={inMatch.value ? _("A bot takes her place until the end of the match.") : ""}
        />
      )}
    </Person>
  );
}

function outlook({ wantsSeat, wait, promisedPlayerId }: link.Spectator): string {
  if (promisedPlayerId) return _("takes {name}'s seat next round", { name: nameOf(promisedPlayerId) });
  if (wait) return wait === link.Wait.NEXT_ROUND ? _("plays next round") : _("plays next match");
  return wantsSeat ? _("asks for a seat") : _("watching");
}

function Watcher({ spectator }: { spectator: link.Spectator }) {
  const { id, name, promisedPlayerId, claimedPlayerId, wait, muted } = spectator;
  const places = promisedPlayerId || wait === link.Wait.NEXT_ROUND ? [] : givable.value;
  return (
    <Person who={{ name, title: Title.UNSPECIFIED }} notes={[outlook(spectator), muted && _("silenced")]}>
      {awaitsAYes(spectator) && !claimedPlayerId && hostAdmits.value && (
        <Button data-admit={id} onClick={() => sayYes(spectator)}>
          {_("Let her in")}
        </Button>
      )}
      {places.map((place) => (
        <Button key={place.id} data-give={place.id} onClick={() => giveSeat(place.id, id)}>
          {_("Give her {name}'s seat", { name: place.name })}
        </Button>
      ))}
      <Discipline who={spectator} />
    </Person>
  );
}

function Door() {
  const { locked = false, barsSomebody } = link.table.value ?? {};
  return (
    <>
      <Switch
        label={_("Lock the door")}
        note={_("Nobody new is let in.")}
        on={locked}
        set={(locked) => act({ case: "lock", value: { locked } })}
      />
      {barsSomebody && (
        <Button id="pardon" onClick={() => act({ case: "pardon", value: {} })}>
          {_("Pardon those removed for good")}
        </Button>
      )}
    </>
  );
}

function Elsewhere({ table }: { table: link.PartyTable }) {
  const people = [
    ...table.players.filter((each) => !isBot(each)),
    ...table.spectators.filter((each) => !isScreen(each)),
  ];
  return (
    <div>
      <TableHeading table={table} />
      <ul>
        {people.map((who) => (
          <Person key={who.id} who={{ name: who.name, title: Title.UNSPECIFIED }} notes={[who.muted && _("silenced")]}>
            <Discipline who={who} />
          </Person>
        ))}
      </ul>
    </div>
  );
}

export function People() {
  const watchers = (asking: boolean) =>
    audience.value
      .filter((each) => each.wantsSeat === asking)
      .map((each) => <Watcher key={each.id} spectator={each} />);
  return (
    <>
      {presides.value && hostAdmits.value && <Door />}
      <ul>
        {watchers(true)}
        {players.value.map((player) => (
          <Seated key={player.id} player={player} />
        ))}
        {watchers(false)}
      </ul>
      {organises.value && otherTables.value.map((table) => <Elsewhere key={table.number} table={table} />)}
    </>
  );
}
