/** The card that lies over the table when play cannot go on. */

import { useState } from "preact/hooks";
import { Icon, type IconName } from "../art/icons";
import * as link from "../link";
import { me, nameOf } from "../state/players";
import { partyOver, screen } from "../state/screen";
import { breakSeconds, patienceSeconds } from "../state/time";
import { _ } from "../words";
import * as words from "../words/game";
import { Button } from "./buttons";

/** Offered once no door has answered for a good while. */
export function NewAddress() {
  const [wrong, setWrong] = useState(false);
  if (patienceSeconds.value !== 0) return null;
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    setWrong(!link.moveTo(String(new FormData(event.target as HTMLFormElement).get("address"))));
  };
  return (
    <form class="address" onSubmit={submit}>
      <label for="address">{_("Has the laptop's address changed? Type the one on its screen.")}</label>
      <div class="field">
        <input id="address" name="address" inputMode="url" autocapitalize="off" placeholder="192.168.1.20:8000" />
        <Button type="submit" class="round" icon="arrow" aria-label={_("Go there")} />
      </div>
      {wrong && <p role="alert">{_("That is not an address.")}</p>}
    </form>
  );
}

/** No keeper takes a waiting room over. */
const hostLost = () => link.status.value === "reconnecting" && screen.value === "waiting" && !link.isTv;

function goElsewhere(): void {
  link.leave();
  link.startOver();
}

function breakText(pausedById: string): string {
  const [name, seconds] = [nameOf(pausedById), breakSeconds.value];
  if (seconds === undefined) return _("No clock is running.");
  return seconds
    ? _("{name} called it. Any player can end it in {seconds} s.", { name, seconds })
    : _("{name} called it. Any player can end it now.", { name });
}

function troubleNow(): { icon: IconName; title: string; text: string } | undefined {
  const table = link.table.value;
  if (partyOver.value) return undefined;
  if (hostLost()) {
    return { icon: "wifi", title: _("The host does not answer."), text: _("Wait for it, or go to another table.") };
  }
  if (link.status.value === "reconnecting") {
    const text = me.value
      ? _("Your seat is kept. Check your Wi-Fi.")
      : _("Nothing to do but wait: play goes on by itself.");
    return { icon: "wifi", title: _("Looking for the table…"), text };
  }
  if (link.status.value === "stalled") {
    const missing =
      table?.keepers.filter((each) => !each.inReach && !each.left).map((each) => each.name || _("the server")) ?? [];
    const who = missing.length ? _("No answer from {names}.", { names: words.listed(missing) }) : "";
    const comfort = _("Nothing is lost: play goes on by itself as soon as enough laptops are back.");
    return { icon: "wifi", title: _("The table is stalled"), text: `${who} ${comfort}` };
  }
  return table?.paused ? { icon: "pause", title: _("A short break"), text: breakText(table.pausedById) } : undefined;
}

export function Trouble() {
  const trouble = troubleNow();
  if (!trouble) return null;
  return (
    <div class={`trouble ${link.status.value}`}>
      <div class="panel">
        <h2>
          <Icon name={trouble.icon} />
          {trouble.title}
        </h2>
        <p>{trouble.text}</p>
        {hostLost() && (
          <Button id="elsewhere" onClick={goElsewhere}>
            {_("Look for another table")}
          </Button>
        )}
        <NewAddress />
      </div>
    </div>
  );
}
