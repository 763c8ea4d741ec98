/** Everything that has no button of its own, and the two questions that it leads to. */

import type { IconName } from "../art/icons";
import * as link from "../link";
import { Button } from "../parts/buttons";
import { ClaimButtons } from "../parts/requests";
import { act, askSeat, togglePause, toggleStandIn } from "../state/commands";
import { absentees, inMatch, me, steers } from "../state/players";
import { closeSheet, partyOver, type SheetName, screen } from "../state/screen";
import { _ } from "../words";

type Entry = [offered: unknown, icon: IconName, label: string, action: SheetName | (() => unknown)];

function thenClose(run: () => unknown) {
  return () => {
    closeSheet();
    run();
  };
}

export function Menu() {
  const open = !partyOver.value;
  const waiting = screen.value === "waiting";
  const entries: Entry[] = [
    [inMatch.value && me.value, "bot", me.value?.standIn ? _("I am back!") : _("Play for me"), toggleStandIn],
    [inMatch.value && steers.value, "pause", link.table.value?.paused ? _("Go on") : _("Pause"), togglePause],
    [true, "cup", _("Scores"), "scores"],
    [true, "book", _("Rules"), "rules"],
    [open, "code", _("Invite friends"), "invite"],
    [open, "people", _("Players and spectators"), "people"],
    [waiting && me.value, "eye", _("Only watch"), () => act({ case: "sitOut", value: {} })],
    [waiting && !me.value, "arrow", _("Ask for a seat"), askSeat],
    [absentees.value.length && (waiting || !me.value), "chair", _("Take my seat back"), "claim"],
    [true, "sliders", _("Options"), "options"],
    [open, "leave", _("Leave"), "leave"],
  ];
  return (
    <div class="tiles">
      {entries
        .filter(([offered]) => offered)
        .map(([, icon, label, action]) => (
          <Button
            key={icon}
            class="tile"
            icon={icon}
            {...(typeof action === "string" ? { opens: action } : { onClick: thenClose(action) })}
          >
            {label}
          </Button>
        ))}
    </div>
  );
}

export function Claim() {
  return (
    <>
      <p>{_("Pick your name, and the table's owner will confirm that it is you.")}</p>
      <ClaimButtons among={absentees.value} />
    </>
  );
}

export function Leave() {
  const playing = inMatch.value && me.value;
  return (
    <div class="rows">
      <Button class="row" icon="chair" onClick={closeSheet}>
        {_("Stay")}
      </Button>
      {playing && !me.value?.standIn && (
        <Button class="row" icon="bot" onClick={thenClose(toggleStandIn)}>
          <span>
            {_("Step away")}
            <small>{_("your seat is kept")}</small>
          </span>
        </Button>
      )}
      <Button id="leave" class="row danger" icon="leave" onClick={thenClose(link.leave)}>
        <span>
          {playing ? _("Leave for good") : _("Leave")}
          {playing && <small>{_("a bot takes your seat")}</small>}
        </span>
      </Button>
    </div>
  );
}
