/** The whole party: every table and the standings and, for the organiser, the next match and the end. */

import { useState } from "preact/hooks";
import * as link from "../link";
import { Button } from "../parts/buttons";
import { Ranking, Tables } from "../parts/evening";
import { act } from "../state/commands";
import { guests, party, presides, tables } from "../state/evening";
import { me } from "../state/players";
import { closeSheet } from "../state/screen";
import { _ } from "../words";
import { Choice, Switch } from "./controls";

// Only to know how many tables to offer: the host draws them, and refuses one too many.
const USUAL_TABLE_SIZE = 5;

function visitButton({ number, phase }: link.PartyTable) {
  if (me.value || !phase || number === party.value?.tableNumber) return null;
  const visit = () => {
    closeSheet();
    act({ case: "visit", value: { tableNumber: number } });
  };
  return (
    <Button icon="eye" data-visit={number} onClick={visit}>
      {_("Watch")}
    </Button>
  );
}

function Placing() {
  const people = guests.value.length;
  if (people <= (link.table.value?.settings?.seats ?? 0)) return null;
  const numbers = [...Array(1 + Math.max(2, tables.value.length, Math.ceil(people / USUAL_TABLE_SIZE))).keys()];
  return (
    <div class="placing">
      <h3>{_("Tables for the next match")}</h3>
      {[...guests.value]
        .sort((a, b) => a.name.localeCompare(b.name))
        .map(({ id, name }) => (
          <div key={id} data-place={id}>
            <Choice
              label={name}
              value={party.value?.placed[id] ?? 0}
              among={numbers}
              word={(number) => (number ? _("Table {number}", { number }) : _("by the draw"))}
              set={(tableNumber) => act({ case: "place", value: { playerId: id, tableNumber } })}
            />
          </div>
        ))}
    </div>
  );
}

function Ending() {
  const [asked, setAsked] = useState(false);
  const end = () => {
    closeSheet();
    act({ case: "endParty", value: {} });
  };
  return (
    <>
      <Switch
        label={_("Call the final")}
        note={_("The next match is the last, with the leaders at table 1.")}
        on={Boolean(party.value?.final)}
        set={(final) => act({ case: "callFinal", value: { final } })}
      />
      <Button id="end-party" aria-expanded={asked} onClick={() => setAsked(!asked)}>
        {asked ? _("Play on") : _("End the evening")}
      </Button>
      {asked && (
        <div class="confirm">
          <p class="small">{_("Matches under way are played to their end.")}</p>
          <Button class="button danger" onClick={end}>
            {_("Yes, end it")}
          </Button>
        </div>
      )}
    </>
  );
}

export function Evening() {
  const { matchNumber: number = 0, matches = 0, over, adrift } = party.value ?? {};
  const steering = presides.value && !over && !adrift;
  if (adrift) return <p>{_("The organiser's laptop is gone: the evening goes on when it is back.")}</p>;
  return (
    <>
      <p>{matches ? _("Match {number} of {matches}", { number, matches }) : _("Match {number}", { number })}</p>
      {steering && <Ending />}
      <Tables action={visitButton} />
      <Ranking />
      {steering && <Placing />}
    </>
  );
}
