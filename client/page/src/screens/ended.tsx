/** Says why she is no longer at the table, and offers the way back. */

import { FreeChair } from "../art/portrait";
import * as link from "../link";
import { Button } from "../parts/buttons";
import { _, N_ } from "../words";
import { Porch } from "./porch";

const ENDINGS: Record<link.Ending, string> = {
  removed: N_("The table's owner removed you, or gave your seat to another machine."),
  replaced: N_("You took this seat in another window, so this one lets it go."),
  left: N_("You have left the table."),
  closed: N_("The host closed the table."),
  over: N_("Game over. Thank you for playing!"),
};

export function Ended() {
  const ending = link.ending.value ?? "left";
  return (
    <Porch picture={<FreeChair />}>
      <p id="status" role="alert">
        {_(ENDINGS[ending])}
      </p>
      {ending === "replaced" ? (
        <Button id="take-back" onClick={link.takeSeatBack}>
          {_("Play here instead")}
        </Button>
      ) : (
        ending !== "over" &&
        !link.isTv && (
          <Button id="start-over" onClick={link.startOver}>
            {_("Back to the door")}
          </Button>
        )
      )}
    </Porch>
  );
}
