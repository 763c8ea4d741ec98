/** A party as a whole: its tables, its standings, and its Brune and its Blonde. */

import type { ComponentChildren } from "preact";
import { Portrait } from "../art/portrait";
import * as link from "../link";
import { type PartyStanding, type PartyTable, Phase, Title } from "../link";
import { party, plays, ranking, tables } from "../state/evening";
import { isScreen } from "../state/players";
import { _, ngettext } from "../words";
import * as words from "../words/game";
import { Name, Score } from "./tags";

// On the TV, a longer list takes another column: up to three, or four once the QR code has gone.
const COLUMN_ROWS = 10;

function tableState(table: PartyTable): string {
  if (plays(table)) return _("round {number}", { number: table.round });
  if (!table.phase) return _("on another laptop");
  return table.phase === Phase.FINISHED ? _("finished") : _("waiting");
}

export function TableHeading({ table }: { table: PartyTable }) {
  return (
    <h2 class="table-heading">
      {_("Table {number}", { number: table.number })} <small>{tableState(table)}</small>
    </h2>
  );
}

export function Tables({ action }: { action?: (table: PartyTable) => ComponentChildren }) {
  return (
    <ul class={`tables ${tables.value.length > 4 ? "many" : ""}`}>
      {tables.value.map((table) => (
        <li key={table.number} class={`panel ${table.number === party.value?.tableNumber ? "here" : ""}`}>
          <TableHeading table={table} />
          <ul>
            {table.players.map(({ id, score }) => (
              <li key={id}>
                <Name id={id} />
                {plays(table) && <Score points={score} />}
              </li>
            ))}
            {table.spectators
              .filter((each) => each.wait && !isScreen(each))
              .map(({ id }) => (
                <li key={id} class="aside">
                  <Name id={id} />
                </li>
              ))}
          </ul>
          {action?.(table)}
        </li>
      ))}
    </ul>
  );
}

export function Ranking({ most }: { most?: number }) {
  const shown = ranking.value.slice(0, most);
  if (!shown.length) return null;
  const columns = Math.min(party.value?.over ? 4 : 3, Math.ceil(shown.length / COLUMN_ROWS));
  return (
    <section class={`panel ranking columns-${columns}`}>
      <h2>{party.value?.over ? _("The evening's standings") : _("The evening so far")}</h2>
      <ol style={{ "--rows": Math.ceil(shown.length / columns) }}>
        {shown.map(({ playerId, name, wins, points, ranked }, index) => (
          <li key={`${playerId} ${name}`} class={playerId === link.viewerId.value ? "mine" : ranked ? "" : "aside"}>
            <span class="place">{ranked ? index + 1 : "–"}</span>
            <bdi class="name">{name}</bdi>
            <small>{wins > 0 && ngettext("{count} win", "{count} wins", wins)}</small>
            <b>{Math.round(points)}</b>
          </li>
        ))}
      </ol>
      {!most && (
        <p class="small">
          {_("Mean points: 100 for winning a match, 0 for coming last.")}{" "}
          {shown.some(({ ranked }) => !ranked) && _("A dash: played fewer than half the matches.")}
        </p>
      )}
    </section>
  );
}

function Honour({ who, title, label }: { who: PartyStanding; title: Title; label: string }) {
  return (
    <div class="honour">
      <Portrait name={who.name} title={title} />
      <div>
        <h2>{label}</h2>
        <bdi>{who.name}</bdi>
        <small>{words.points(Math.round(who.points))}</small>
      </div>
    </div>
  );
}

export function Finale() {
  const [brune, ...others] = ranking.value.filter(({ ranked }) => ranked);
  const blonde = others.pop();
  return (
    <div class="finale">
      {brune && <Honour who={brune} title={Title.BRUNE} label={_("The Brune of the evening")} />}
      {blonde && <Honour who={blonde} title={Title.BLONDE} label={_("The Blonde of the evening")} />}
    </div>
  );
}
