/** The first screen: her name, and one tap. */

import { useRef, useState } from "preact/hooks";
import { Portrait } from "../art/portrait";
import * as link from "../link";
import { Phase, Reason, Title } from "../link";
import { Button, IconButton } from "../parts/buttons";
import { NewAddress } from "../parts/trouble";
import { _ } from "../words";
import * as words from "../words/game";
import { explain } from "../words/reasons";
import { Porch } from "./porch";

const MAX_NAME_CHARACTERS = 24;
const lastName = link.preference("name", "");

/** Why she can only watch, if that is so. */
function noSeat(): Reason | undefined {
  const [offer, refusal] = [link.offer.value, link.refusal.value];
  if (offer && !offer.freeSeats && !offer.botSeats)
    return offer.phase === Phase.WAITING || offer.party ? Reason.TABLE_FULL : Reason.MATCH_UNDER_WAY;
  return !offer && (refusal === Reason.TABLE_FULL || refusal === Reason.MATCH_UNDER_WAY) ? refusal : undefined;
}

function greeting(): string {
  const [status, offer] = [link.status.value, link.offer.value];
  const reason = link.refusal.value ?? (offer?.locked ? Reason.LOCKED : noSeat());
  if (status === "choosing") return _("Which table?");
  if (status === "joining" && offer) return _("Joining {table}…", { table: offer.name });
  if (reason) return explain(reason);
  if (status !== "outside" || !offer) return _("Looking for the table…");
  if (offer.party && offer.playerNames.length > 1)
    return _("Welcome to {table}! {count} are here.", { table: offer.name, count: offer.playerNames.length });
  if (!offer.playerNames.length || offer.party) return _("Welcome to {table}!", { table: offer.name });
  return _("At {table}: {names} ({count}/{seats}).", {
    table: offer.name,
    names: words.listed(offer.playerNames),
    count: offer.playerNames.length,
    seats: offer.settings?.seats ?? 0,
  });
}

function Tables() {
  return (
    <div class="rows">
      {link.offers.value.map(({ id, name, playerNames }) => (
        <Button key={id} class="row" icon="chair" data-table={id} onClick={() => link.choose(id)}>
          <span>
            {name}
            <small>{words.listed(playerNames)}</small>
          </span>
        </Button>
      ))}
    </div>
  );
}

function Form({ name, setName }: { name: string; setName: (name: string) => void }) {
  const field = useRef<HTMLInputElement>(null);
  const passphrase = useRef<HTMLInputElement>(null);
  const busy = link.status.value !== "outside";
  const watches = link.isTv || noSeat();
  const enter = (how: typeof link.sit) => (event: Event) => {
    event.preventDefault();
    if (!name.trim()) field.current?.focus();
    else if (!busy) how(name.trim(), passphrase.current?.value);
  };
  return (
    <form onSubmit={enter(watches ? link.watch : link.sit)}>
      <label for="name">{_("What do your friends call you?")}</label>
      <input
        id="name"
        required
        ref={field}
        value={name}
        onInput={(event) => setName(event.currentTarget.value)}
        maxLength={MAX_NAME_CHARACTERS}
        placeholder={_("Your name")}
        autocomplete="given-name"
        autocapitalize="words"
        spellcheck={false}
        enterkeyhint="go"
      />
      {link.needsPassphrase.value && (
        <>
          <label for="passphrase">{_("Passphrase")}</label>
          <input id="passphrase" ref={passphrase} autocomplete="off" autocapitalize="off" spellcheck={false} />
        </>
      )}
      <div class="actions">
        <IconButton id="watch" icon="eye" label={_("Only watch")} disabled={busy} onClick={enter(link.watch)} />
        <button type="submit" id="go" disabled={busy}>
          {watches ? _("Watch") : _("Sit down")}
        </button>
      </div>
    </form>
  );
}

export function Welcome() {
  const [name, setName] = useState(link.isTv ? "TV" : lastName.value);
  const status = link.status.value;
  const asks =
    (!link.isTv || link.needsPassphrase.value) && (status === "outside" || (status === "joining" && link.offer.value));
  const cast = (
    <>
      <Portrait name="Josette" title={Title.BRUNE} />
      <Portrait name={name.trim()} title={Title.UNSPECIFIED} />
      <Portrait name="Margot" title={Title.BLONDE} />
    </>
  );
  return (
    <Porch picture={cast}>
      <p id="status" role="status" class={link.refusal.value ? "refused" : ""}>
        {greeting()}
      </p>
      {status === "choosing" && <Tables />}
      {asks && <Form name={name} setName={setName} />}
      <NewAddress />
    </Porch>
  );
}
