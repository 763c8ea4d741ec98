"""Times a move from the tap until five phones have drawn it, each a Chromium in a namespace. Needs root.

The pages do the timing, by the machine's one clock: from the finger's lifting to the end of the first frame that has
the move. Its card has then set off, and has yet to land.
"""

import argparse
import statistics
import time

from measure.trials import require_root
from tests.support.browsers import drivers
from tests.support.browsers.evening import evening_on_a_lan
from tests.support.lan.network import PROGRAMS
from tests.support.lan.party import NAMES
from tests.support.processes import wait_until

TARGET_MS = 100
# Nobody answers before the last cards have landed.
THINK_SECONDS = 1.5
# Asking the pages sooner would take the cores that they are drawing with.
QUIET_SECONDS = 0.5

STOPWATCH = """
addEventListener("pointerup", (event) => { window.tappedAt = Date.now() - performance.now() + event.timeStamp }, true);
new MutationObserver(([{ oldValue }]) => {
  if (oldValue === document.body.dataset.moves) return;
  // A message posted during a frame is delivered once that frame is painted.
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = () => { window.drawnAt ??= Date.now() };
  requestAnimationFrame(() => port2.postMessage(0));
}).observe(document.body, { attributeFilter: ["data-moves"], attributeOldValue: true });
"""


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--taps", type=int, default=60, help="plays and passes (default: 60)")
    args = parser.parse_args()
    require_root(PROGRAMS + drivers.PROGRAMS["chromium"])

    firsts: list[float] = []
    lasts: list[float] = []
    with evening_on_a_lan() as evening:
        evening.throw(guests=5, rounds=99)
        phones = [evening.phone(name).sit(evening.phone_url) for name in NAMES[:5]]
        for phone in phones:
            phone.run(STOPWATCH)
        while len(lasts) < args.taps:
            player = wait_until(lambda: next((phone for phone in phones if phone.now["turn"]), None), "a turn")
            timed = player.now["screen"] == "trick"
            for phone in phones:
                phone.run("window.drawnAt = undefined")
            time.sleep(THINK_SECONDS)
            player.tap()
            time.sleep(QUIET_SECONDS)
            if timed:
                drawn = [phone.until(lambda phone=phone: phone.run("return window.drawnAt")) for phone in phones]
                tapped = player.run("return window.tappedAt")
                firsts.append(min(drawn) - tapped)
                lasts.append(max(drawn) - tapped)
    for what, ms in (("The first page", firsts), ("All five pages", lasts)):
        print(f"{what}: median {statistics.median(ms):.0f} ms, worst {max(ms):.0f} ms over {len(ms)} taps")
    met = statistics.median(lasts) <= TARGET_MS
    print(f"Target: all five at a median of {TARGET_MS} ms,", "met" if met else "MISSED")
    return 0 if met else 1
