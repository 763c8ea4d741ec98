"""What friends are told to type."""

from collections.abc import Callable
from dataclasses import dataclass

from blondes_client.kit.contents import Kit
from blondes_client.locale import LANGUAGES, _, language
from blondes_node.wire.addresses import Address

USUAL_HTTP_PORT = 80


@dataclass(frozen=True)
class Invitation:
    hosts: Callable[[], list[str]]  # Asked each time, since the laptop may change networks.
    ssh_port: int
    key_alias: str
    http_port: int
    kit: Kit | None

    @property
    def host(self) -> str:
        return self.hosts()[0]

    def ssh_line(self, code: str, host: str | None = None) -> str:
        # ssh files the key under the alias, so no key that it once saw at this address can contradict it.
        return f"ssh -p {self.ssh_port} -o HostKeyAlias={self.key_alias} {code}@{host or self.host}"

    def page_address(self, host: str | None = None) -> str:
        return f"http://{Address(host or self.host, self.http_port)}".removesuffix(f":{USUAL_HTTP_PORT}")

    def lines(self) -> list[str]:
        """For the screen, the ssh line first."""
        others = ", ".join(f"{code}@ = {name}" for code, name in LANGUAGES.items() if code != language())
        lines = [
            self.ssh_line(language()),
            _("Friends type this in a terminal, and answer “yes” ({others}).").format(others=others),
            _("They play through this computer: keep it on, with the game open."),
        ]
        if self.kit:
            lines.append(_("To install the game, they open {address}").format(address=self.page_address()))
        return lines
