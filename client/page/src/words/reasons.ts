/** One sentence for each refusal that a page can meet. */

import { Reason } from "../link";
import { _, N_ } from ".";

const SENTENCES: Partial<Record<Reason, string>> = {
  [Reason.MALFORMED]: N_("The table cannot take that: it is empty, too long or out of range."),
  [Reason.NO_SUCH_TABLE]: N_("That table is no longer there: scan the code that is on show now."),
  [Reason.UNKNOWN_TOKEN]: N_("The table no longer keeps a place for you: join it again."),
  [Reason.WRONG_PASSPHRASE]: N_("That is not this table's passphrase: ask its host for it."),
  [Reason.WRONG_TICKET]: N_("This code is out of date: scan the one that is on show now."),
  [Reason.REMOVED]: N_("The table's owner removed you, or gave your seat to another machine."),
  [Reason.NOT_OWNER]: N_("Only the table's owner can do that."),
  [Reason.NOT_A_PLAYER]: N_("You are only watching: ask for a seat first."),
  [Reason.TABLE_FULL]: N_("That table is full: watch it, or ask its host to free a seat."),
  [Reason.TOO_MANY]: N_("Too much at once: wait a moment and try again."),
  [Reason.MATCH_UNDER_WAY]: N_("A match is under way at that table: watch it, or wait for the next."),
  [Reason.WRONG_PHASE]: N_("That cannot be done at this point of the match."),
  [Reason.TOO_FEW_PLAYERS]: N_("A match takes three players: wait for friends, or add a bot."),
  [Reason.NO_SUCH_PLAYER]: N_("That cannot be done for this player now: choose another."),
  [Reason.PAUSED]: N_("The table is paused: play when it goes on."),
  [Reason.NOT_YOUR_TURN]: N_("It is not your turn yet."),
  [Reason.DECISION_CLOSED]: N_("Too late, that move was already made: play on at your next turn."),
  [Reason.TABLE_CLOSED]: N_("The host closed the table."),
  [Reason.LOCKED]: N_("The door is locked: ask the table's owner to open it."),
  [Reason.MUTED]: N_("The owner has silenced you."),
  [Reason.NOT_HOST]: N_("The host does not answer."),
  [Reason.MISSING_FEATURE]: N_("That table's rules need a newer version of the game, on every player's machine."),
};

export function explain(reason: Reason): string {
  const unforeseen = N_("The table refused ({reason}): its host may run a newer version.");
  return _(SENTENCES[reason] ?? unforeseen, { reason: Reason[reason] ?? reason });
}
