"""What friends are told to type."""

from dataclasses import dataclass

from blondes_client.door.door import Door
from blondes_client.kit.contents import Kit
from blondes_client.locale import LANGUAGES, _, language

LAPTOP_PAGE = "laptop"


@dataclass(frozen=True)
class Invitation:
    door: Door
    ssh_port: int
    key_alias: str
    kit: Kit | None

    @property
    def host(self) -> str:
        """Asked each time, since the laptop may change networks."""
        return self.door.finder.discovery.hosts[0]

    def ssh_line(self, code: str, host: str | None = None) -> str:
        # ssh files the key under the alias, so no key that it once saw at this address can contradict it.
        return f"ssh -p {self.ssh_port} -o HostKeyAlias={self.key_alias} {code}@{host or self.host}"

    def lines(self) -> list[str]:
        """For the screen, the ssh line first."""
        others = ", ".join(f"{code}@ = {name}" for code, name in LANGUAGES.items() if code != language())
        lines = [
            self.ssh_line(language()),
            _("Friends type this in a terminal, and answer “yes” ({others}).").format(others=others),
            _("They play through this computer: keep it on, with the game open."),
        ]
        if self.kit:
            lines.append(_("To install the game, they open {address}").format(address=self.door.link(page=LAPTOP_PAGE)))
        return lines
