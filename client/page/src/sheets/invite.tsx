/** The QR code and the addresses, to show to friends. */

import * as link from "../link";
import { Button } from "../parts/buttons";
import { PlainHttp, QrCode, ScanHelp } from "../parts/qr";
import { act } from "../state/commands";
import { presides } from "../state/evening";
import { invitation } from "../state/invitation";
import { notify } from "../state/news";
import { _ } from "../words";

async function renew(): Promise<void> {
  if (await act({ case: "renewTicket", value: {} })) notify(_("The old code lets nobody new in."));
}

export function Invite() {
  const { address, tv } = invitation.value;
  return (
    <div class="invite">
      <QrCode />
      <p class="url">{address}</p>
      <ScanHelp />
      <p>
        {_("On the TV, open:")}{" "}
        <a class="url" href={tv} target="_blank" rel="noreferrer">
          {address}/tv
        </a>
      </p>
      <PlainHttp />
      {presides.value && link.table.value?.ticket && (
        <Button data-renew onClick={renew}>
          {_("Renew the code")}
        </Button>
      )}
    </div>
  );
}
