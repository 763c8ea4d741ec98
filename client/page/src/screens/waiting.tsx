/** The waiting room: who has come, the table's terms, the lesson, and how friends can come. */

import { FreeChair, Portrait } from "../art/portrait";
import * as link from "../link";
import { Button } from "../parts/buttons";
import { Ranking, Tables } from "../parts/evening";
import { Lesson } from "../parts/lesson";
import { Name } from "../parts/tags";
import { Invite } from "../sheets/invite";
import { guests, othersPlay, presides, ranking, severalTables } from "../state/evening";
import { audience, freeSeats, players, sitter } from "../state/players";

import { _ } from "../words";
import * as words from "../words/game";

function role(player: link.Player): string {
  if (!player.ready) return words.presence(player) || _("not ready");
  return words.presence(player) || (player.id === link.table.value?.ownerId ? _("owner") : _("ready"));
}

function Chairs() {
  const seats = players.value.length + freeSeats.value;
  return (
    <ul class={`chairs seats-${seats}`} style={{ "--count": seats }}>
      {players.value.map((player) => (
        <li key={player.id}>
          <Portrait {...sitter(player.id)} />
          <Name id={player.id} />
          <span class="small">{role(player)}</span>
        </li>
      ))}
      {Array.from({ length: freeSeats.value }, (_seat, index) => (
        <li key={index} class="free">
          <FreeChair />
          <span class="small">{_("free")}</span>
        </li>
      ))}
    </ul>
  );
}

export function Waiting() {
  const watchers = audience.value.length;
  const wholeRoom = severalTables.value && link.isTv;
  // Once she has played, the other tables and the standings matter more than the lesson.
  const evening = !link.isTv && (
    <>
      {severalTables.value && <Tables />}
      <Ranking />
    </>
  );
  const played = ranking.value.length > 0;
  return (
    <div class="waiting scroll">
      {wholeRoom ? <Tables /> : <Chairs />}
      <ul class="terms">
        {words.terms(link.table.value?.settings).map((term) => (
          <li key={term}>{term}</li>
        ))}
        {severalTables.value && <li>{_("{count} guests", { count: guests.value.length })}</li>}
        {link.table.value?.locked && <li>{_("door locked")}</li>}
        {watchers > 0 && <li>{_("{count} watching", { count: watchers })}</li>}
      </ul>
      {presides.value && !othersPlay.value && (
        <div class="chips">
          {severalTables.value ? (
            <Button icon="people" opens="evening">
              {_("The evening")}
            </Button>
          ) : (
            <Button icon="bot" opens="bot" disabled={!freeSeats.value}>
              {_("Add a bot")}
            </Button>
          )}
          <Button icon="sliders" opens="settings">
            {_("Settings")}
          </Button>
        </div>
      )}
      {played && evening}
      <div class="pastimes">
        <Lesson />
        {!link.isTv && (
          <section class="panel">
            <h2>{_("For your friends")}</h2>
            <Invite />
          </section>
        )}
      </div>
      {!played && evening}
    </div>
  );
}
