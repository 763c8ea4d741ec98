/** The salon's front, around the screens that she sees while she is not at a table. */

import type { ComponentChildren } from "preact";
import { Logo } from "../art/logo";
import { isTv } from "../link";
import { Button } from "../parts/buttons";
import { LanguageSwitch } from "../parts/language";
import { PlainHttp } from "../parts/qr";
import { _, language } from "../words";

// The door puts this element in the page when it also offers ssh and the game's download.
const offersLaptops = document.getElementById("laptop") !== null;

export function Porch({ picture, children }: { picture: ComponentChildren; children: ComponentChildren }) {
  return (
    <div class="porch">
      <div class="awning" />
      <div class="window">
        <h1>
          <Logo />
        </h1>
        <div class="cast">{picture}</div>
      </div>
      <div class="desk">{children}</div>
      <footer>
        <div>
          <LanguageSwitch />
          {!isTv && (
            <Button class="link" opens="rules">
              {_("Rules")}
            </Button>
          )}
          {offersLaptops && !isTv && (
            <a class="link" href={`/laptop?lang=${language.value}`}>
              {_("On a laptop?")}
            </a>
          )}
        </div>
        <PlainHttp />
      </footer>
    </div>
  );
}
