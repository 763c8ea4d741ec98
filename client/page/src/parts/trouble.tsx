/** The card that lies over the table when play cannot go on. */

import { useState } from "preact/hooks";
import { Icon, type IconName } from "../art/icons";
import * as link from "../link";
import { me } from "../state/players";
import { partyOver } from "../state/screen";
import { patienceSeconds } from "../state/time";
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

function troubleNow(): { icon: IconName; title: string; text: string } | undefined {
  const table = link.table.value;
  if (partyOver.value) return undefined;
  if (link.status.value === "reconnecting") {
    const text = me.value
      ? _("Your seat is kept. Check your Wi-Fi.")
      : _("Nothing to do but wait: play goes on by itself.");
    return { icon: "wifi", title: _("Looking for the table…"), text };
  }
  if (link.status.value === "stalled") {
    const missing = table?.keepers.filter((each) => !each.inReach).map((each) => each.name || _("the server")) ?? [];
    const who = missing.length ? _("No answer from {names}.", { names: words.listed(missing) }) : "";
    const comfort = _("Nothing is lost: play goes on by itself as soon as enough laptops are back.");
    return { icon: "wifi", title: _("The table is stalled"), text: `${who} ${comfort}` };
  }
  return table?.paused ? { icon: "pause", title: _("A short break"), text: _("No clock is running.") } : undefined;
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
        <NewAddress />
      </div>
    </div>
  );
}
