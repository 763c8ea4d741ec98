/** The waiting room: who has come, the table's terms, the lesson, and how friends can come. */

import { FreeChair, Portrait } from "../art/portrait";
import * as link from "../link";
import { Button } from "../parts/buttons";
import { Lesson } from "../parts/lesson";
import { Name } from "../parts/tags";
import { Invite } from "../sheets/invite";
import { audience, freeSeats, players, sitter, steers } from "../state/players";

import { _ } from "../words";
import * as words from "../words/game";

function role(player: link.Player): string {
  if (!player.ready) return words.presence(player) || _("not ready");
  return words.presence(player) || (player.id === link.table.value?.ownerId ? _("owner") : _("ready"));
}

export function Waiting() {
  const seats = players.value.length + freeSeats.value;
  const watchers = audience.value.length;
  return (
    <div class="waiting scroll">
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
      <ul class="terms">
        {words.terms(link.table.value?.settings).map((term) => (
          <li key={term}>{term}</li>
        ))}
        {watchers > 0 && <li>{_("{count} watching", { count: watchers })}</li>}
      </ul>
      {steers.value && (
        <div class="chips">
          <Button icon="bot" opens="bot" disabled={!freeSeats.value}>
            {_("Add a bot")}
          </Button>
          <Button icon="sliders" opens="settings">
            {_("Settings")}
          </Button>
        </div>
      )}
      <div class="pastimes">
        <Lesson />
        {!link.isTv && (
          <section class="panel">
            <h2>{_("For your friends")}</h2>
            <Invite />
          </section>
        )}
      </div>
    </div>
  );
}
