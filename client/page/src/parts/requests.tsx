/** The banner over the table: what the owner is asked, what a newcomer may claim, or whom the table waits for. */

import * as link from "../link";
import { claim, start } from "../state/commands";
import { party } from "../state/evening";
import { inMatch, me, meWatching, nameOf, steers } from "../state/players";
import { absentees, dismissed, hostAdmits, keyOf, request, sayYes } from "../state/requests";
import { closeSheet, screen } from "../state/screen";
import { _ } from "../words";
import * as words from "../words/game";
import { Button, IconButton } from "./buttons";

const CLAIMS = "claims";

/** Puts a request away. It is still in the menu. */
function NotNow({ about }: { about: string }) {
  const dismiss = () => {
    dismissed.value = [...dismissed.value, about];
  };
  return <IconButton icon="close" label={_("Not now")} onClick={dismiss} />;
}

export function ClaimButtons({ among }: { among: readonly link.Player[] }) {
  const press = (id: string) => () => {
    closeSheet();
    claim(id);
  };
  return (
    <div class="chips">
      {among.map(({ id, name }) => (
        <Button key={id} data-claim={id} onClick={press(id)}>
          {_("I am {name}", { name })}
        </Button>
      ))}
    </div>
  );
}

/** Those whose name she typed come first. Somebody who got a seat is asked about no others. */
function Claims() {
  const typed = (me.value ?? meWatching.value)?.name.replace(/ \d+$/, "").toLowerCase();
  const namesakes = absentees.value.filter(({ name }) => name.toLowerCase() === typed);
  const among = me.value
    ? screen.value === "waiting"
      ? namesakes
      : []
    : [...new Set([...namesakes, ...absentees.value])];
  const { claimedPlayerId, promisedPlayerId } = meWatching.value ?? {};
  if (!among.length || claimedPlayerId || promisedPlayerId || dismissed.value.includes(CLAIMS)) return null;
  return (
    <div class="request claims">
      <p>{_("Were you already playing?")}</p>
      <ClaimButtons among={among} />
      <NotNow about={CLAIMS} />
    </div>
  );
}

function Asked({ spectator }: { spectator: link.Spectator }) {
  const { id, name, claimedPlayerId } = spectator;
  const yes = () => sayYes(spectator);
  return (
    <div class="request" role="alert">
      <p>
        {claimedPlayerId
          ? _("{name} says that she is {player}, and wants her seat back.", { name, player: nameOf(claimedPlayerId) })
          : _("{name} asks for a seat.", { name })}
      </p>
      {claimedPlayerId ? (
        <Button data-give-seat={claimedPlayerId} onClick={yes}>
          {_("It is her")}
        </Button>
      ) : hostAdmits.value ? (
        <Button data-admit={id} onClick={yes}>
          {_("Let her in")}
        </Button>
      ) : (
        <Button opens="people">{_("See")}</Button>
      )}
      <NotNow about={keyOf(spectator)} />
    </div>
  );
}

/** Going on cannot be undone, so it is kept off the main button. */
function Held({ text, label }: { text: string; label: string }) {
  return (
    <div class="request held-up" role="status">
      <p>{text}</p>
      {steers.value && (
        <Button id="go-on" onClick={start}>
          {label}
        </Button>
      )}
    </div>
  );
}

export function Requests() {
  const missing = link.table.value?.missingPlayerIds.map(nameOf) ?? [];
  if (request.value) return <Asked spectator={request.value} />;
  if (missing.length && (me.value || steers.value)) {
    const text = _("This match was resumed, and waits for {names}.", { names: words.listed(missing) });
    return <Held text={text} label={_("Go on without")} />;
  }
  if (party.value?.adrift && !inMatch.value && steers.value) {
    return <Held text={_("A match without that laptop will not count for the evening.")} label={_("Go on without")} />;
  }
  return <Claims />;
}
