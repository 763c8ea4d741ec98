/** The big screen: the stage, and beside it the scores and the way in. */

import { Logo } from "../art/logo";
import { LanguageSwitch } from "../parts/language";
import { Notice } from "../parts/news";
import { PlainHttp, QrCode, ScanHelp } from "../parts/qr";
import { Chart, Standings } from "../parts/scores";
import { Heading, Status } from "../parts/status";
import { invitation } from "../state/invitation";
import { inMatch } from "../state/players";
import { partyOver, screen } from "../state/screen";
import { showsStandings } from "../state/tour";
import { _ } from "../words";
import { Stage } from "./stage";

// As many as fit beside the stage.
const STANDINGS_SHOWN = 6;

export function Tv() {
  return (
    <div class={`big-screen ${partyOver.value && showsStandings.value ? "closing" : ""}`}>
      <div class="awning" />
      <Stage />
      <footer>
        <Heading />
        <Status />
      </footer>
      <div class="side">
        <Logo />
        {inMatch.value && !showsStandings.value && (
          <section class="panel">
            <h2 class="unseen">{_("Scores")}</h2>
            <Chart />
          </section>
        )}
        {!inMatch.value && !showsStandings.value && <Standings most={STANDINGS_SHOWN} />}
        {!partyOver.value && (
          <section class="panel way-in">
            <h2>{screen.value === "waiting" ? _("Scan to play") : _("Scan to join in")}</h2>
            <QrCode />
            <p class="url">{invitation.value.address}</p>
            <ScanHelp />
            <PlainHttp />
          </section>
        )}
        <LanguageSwitch />
      </div>
      <Notice />
    </div>
  );
}
