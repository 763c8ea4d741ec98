/** The QR code that lets a friend in, and the lines that go with it. */

import { useMemo } from "preact/hooks";
import { encode } from "uqr";
import { invitation } from "../state/invitation";
import { _ } from "../words";

// Scanners need a quiet margin, in modules.
const BORDER = 3;

export function QrCode() {
  const url = invitation.value.phone;
  const { size, path } = useMemo(() => {
    const { size, data } = encode(url, { border: BORDER });
    const modules = data.flatMap((row, y) => row.map((dark, x) => (dark ? `M${x} ${y}h1v1h-1z` : "")));
    return { size, path: modules.join("") };
  }, [url]);
  return (
    <svg id="qr" viewBox={`0 0 ${size} ${size}`} role="img" aria-label={_("Scan to play")} data-url={url}>
      <path d={path} shape-rendering="crispEdges" />
    </svg>
  );
}

export function ScanHelp() {
  return <p class="small">{_("If the page does not open, join the same Wi-Fi and turn mobile data off.")}</p>;
}

export function PlainHttp() {
  return <p class="small">{_("This is plain HTTP: others on this network can read it.")}</p>;
}
