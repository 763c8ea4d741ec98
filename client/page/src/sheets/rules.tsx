/** The rules: the lesson, this table's house rules, the whole book, and the keys. */

import { Fragment } from "preact";
import * as link from "../link";
import { Lesson } from "../parts/lesson";
import { _, N_, rulebook } from "../words";
import * as words from "../words/game";

const KEYS = [
  [N_("Enter"), N_("the main button")],
  [N_("Space"), N_("pass")],
  ["← → ↑ ↓", N_("choose a play; lay more or fewer cards")],
  ["1 … 9, 0", N_("choose a rank (0 is 10); again for one card fewer")],
  ["h, f, n", N_("a hint; play for me; nudge")],
  ["t, s, m", N_("talk; scores; menu")],
] as const;

export function Rules() {
  const house = words.houseRules((link.table.value ?? link.offer.value)?.settings).filter(({ on }) => on);
  return (
    <div class="prose">
      <Lesson />
      {house.length > 0 && (
        <section class="panel">
          <h2>{_("House rules")}</h2>
          {house.map(({ name, label, effect }) => (
            <p key={name}>
              <b>{label}.</b> {effect}
            </p>
          ))}
        </section>
      )}
      {rulebook.value.sections.map(({ heading, rules }) => (
        <section key={heading}>
          <h3>{heading}</h3>
          {rules.map(({ text }) => (
            <p key={text}>{text}</p>
          ))}
        </section>
      ))}
      <section class="keys">
        <h3>{_("Keys")}</h3>
        <dl>
          {KEYS.map(([key, effect]) => (
            <Fragment key={key}>
              <dt>{_(key)}</dt>
              <dd>{_(effect)}</dd>
            </Fragment>
          ))}
        </dl>
      </section>
    </div>
  );
}
