/** A player's or a spectator's page, around the stage. */

import { Icon } from "../art/icons";
import * as link from "../link";
import { Actions } from "../parts/actions";
import { Button, IconButton } from "../parts/buttons";
import { Hand } from "../parts/hand";
import { Log, Notice, Spoken } from "../parts/news";
import { Requests } from "../parts/requests";
import { Heading, Status } from "../parts/status";
import { muted } from "../state/options";
import { inMatch, inRound, me } from "../state/players";
import { sheet } from "../state/screen";
import { _ } from "../words";
import { Stage } from "./stage";

function toggleMute(): void {
  muted.value = !muted.value;
}

function Bar() {
  const score = inMatch.value ? me.value?.score : undefined;
  return (
    <header class="bar-top">
      <IconButton icon="menu" label={_("Menu")} opens="menu" />
      <Heading />
      <Button class="round" opens="scores" title={_("Scores")}>
        <Icon name={score === undefined ? "cup" : "star"} />
        <span class="unseen">{_("Scores")}</span>
        {score}
      </Button>
      <IconButton
        id="mute"
        icon={muted.value ? "muted" : "sound"}
        label={_("Mute")}
        aria-pressed={muted.value}
        onClick={toggleMute}
      />
    </header>
  );
}

/** A click leaves the focus where it was, so that Enter and Space still play and pass. */
function keepFocus(event: MouseEvent): void {
  if (event.target instanceof Element && event.target.closest("button")) event.preventDefault();
}

export function Phone() {
  const dealt = inRound.value && link.hand.value;
  // The size of the deal, which does not change as she plays.
  const crowded = (link.round.value?.playerIds.length ?? 0) < 5;
  return (
    <div class={`phone ${dealt ? "dealt" : ""} ${crowded ? "crowded" : ""}`} onMouseDownCapture={keepFocus}>
      <Bar />
      <div class="scene">
        <Requests />
        <Stage />
      </div>
      <Log moves />
      <Status />
      {dealt && <Hand />}
      <Actions />
      {!sheet.value && <Notice />}
      <Spoken />
    </div>
  );
}
