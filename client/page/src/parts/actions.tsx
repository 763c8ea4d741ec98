/** The buttons under her thumb. Pass and the main button keep to opposite ends. */

import * as link from "../link";
import { askHint, nudge, pass, start } from "../state/commands";
import { armed, guestsMissing, mayPass, mayStart, offer, pressMain } from "../state/main-button";
import { inMatch, inRound, me } from "../state/players";
import { partyOver, screen } from "../state/screen";

import { turn } from "../state/selection";
import { _ } from "../words";
import { Button, IconButton } from "./buttons";

function MainButton() {
  if (!offer.value) return null;
  const { label, detail, run } = offer.value;
  return (
    <button type="button" id="go" disabled={!(run && armed.value)} onClick={pressMain}>
      {label}
      {detail && <small>{detail}</small>}
    </button>
  );
}

export function Actions() {
  const playing = inRound.value && me.value;
  const mustPass = turn.value?.legal.length === 0;
  const offline = link.status.value !== "live";
  if (partyOver.value) return null;
  return (
    <div class={`actions ${offer.value ? "" : "idle"}`}>
      {playing && (
        <Button id="pass" class={mustPass ? "button spare" : "button"} disabled={!mayPass.value} onClick={pass}>
          {_("Pass")}
        </Button>
      )}
      <Button class={offer.value ? "round" : "button"} icon="talk" opens="chat" aria-label={_("Say something")}>
        {!offer.value && _("Say something")}
      </Button>
      {playing && link.decision.value ? (
        <IconButton id="hint" icon="hint" label={_("Hint")} disabled={offline} onClick={askHint} />
      ) : (
        inMatch.value &&
        !link.decision.value && (
          <IconButton
            id="nudge"
            icon="bell"
            label={_("Nudge")}
            disabled={offline || link.answering.value}
            onClick={nudge}
          />
        )
      )}
      {screen.value === "waiting" && mayStart.value && guestsMissing.value > 0 ? (
        <Button class="button wide" disabled={!armed.value} onClick={start}>
          {_("Start without them")}
        </Button>
      ) : (
        <MainButton />
      )}
    </div>
  );
}
