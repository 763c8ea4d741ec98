"""The page for a friend with a laptop: the ssh line, and one download and one command for her system."""

from html import escape

from blondes_client.guests.invitation import LAPTOP_PAGE, Invitation
from blondes_client.locale import LANGUAGES, N_, _, speaking

PATH = f"/{LAPTOP_PAGE}"
DOWNLOAD = "blondes.pyz"
CONTENT_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"

_FAMILIES = {"windows": "Windows", "macos": "macOS", "linux": "Linux"}
_TERMINALS = {
    "windows": N_("Open a terminal (Start menu, then “cmd”) and type:"),
    "macos": N_("Open Terminal (⌘ Space, then “Terminal”) and type:"),
    "linux": N_("Open a terminal and type:"),
}
# A terminal opens in the home folder. On Linux the downloads folder's real name depends on the language.
_COMMANDS = {
    "windows": f"py Downloads\\{DOWNLOAD}",
    "macos": f"python3 Downloads/{DOWNLOAD}",
    "linux": f"python3 {DOWNLOAD}",
}
_STYLE = """
:root { color-scheme: light dark; --gold: #e9b949; --faint: #8886; }
body { font: 1.05rem/1.5 system-ui, sans-serif; max-width: 44rem; margin: 0 auto; padding: 1rem 1.2rem 3rem; }
h1 { font: 2.6rem Georgia, serif; margin: .6rem 0 0; }
h2 { font-size: 1.2rem; margin: 0; }
nav { display: flex; flex-wrap: wrap; gap: .3rem 1rem; }
nav span { flex: 1; }
a { color: inherit; }
a[aria-current] { font-weight: bold; text-decoration: none; }
section { border: 1px solid var(--faint); border-radius: .8rem; padding: 1rem 1.2rem .2rem; margin-top: 1.2rem; }
pre { background: #14302a; color: #fff; padding: .8rem 1rem; border-radius: .5rem; white-space: pre-wrap;
      overflow-wrap: anywhere; user-select: all; -webkit-user-select: all; }
a[download] { display: inline-block; background: var(--gold); color: #222; font-weight: bold; padding: .6rem 1.2rem;
              border-radius: .5rem; text-decoration: none; }
.note { font-size: .92rem; opacity: .8; }
"""


def download_path(family: str) -> str:
    return f"/{family}/{DOWNLOAD}"


def family_of(chosen: str, user_agent: str) -> str:
    if chosen in _FAMILIES:
        return chosen
    return "windows" if "Windows" in user_agent else "macos" if "Mac OS" in user_agent else "linux"


def render_page(invitation: Invitation, host: str, code: str, family: str) -> str:
    with speaking(code):
        systems = [_link(name, code, other, other == family) for other, name in _FAMILIES.items()]
        languages = [_link(name, other, family, other == code) for other, name in LANGUAGES.items()]
        return "\n".join(
            [
                f'<!doctype html><html lang="{code}"><meta charset="utf-8"><title>Les blondes</title>',
                '<meta name="viewport" content="width=device-width, initial-scale=1"><link rel="icon" href="data:,">',
                f"<style>{_STYLE}</style>",
                *("<nav>", *systems, "<span></span>", *languages, "</nav>"),
                _tag("h1", "Les blondes"),
                _tag("p", _("A card game for friends on one network. No internet is needed.")),
                render_offers(invitation, host, code, family),
            ]
        )


def render_offers(invitation: Invitation, host: str, code: str, family: str) -> str:
    with speaking(code):
        parts = _ssh_part(invitation, host, code, family), _kit_part(invitation, family)
    return "\n".join(line for part in parts for line in ("<section>", *part, "</section>"))


def _ssh_part(invitation: Invitation, host: str, code: str, family: str) -> list[str]:
    note = _("Answer “yes” to the question. You play through your friend's computer, which must stay on.")
    return [
        _tag("h2", _("Play now, with nothing to install")),
        _tag("p", _(_TERMINALS[family])),
        _tag("pre", invitation.ssh_line(code, host), 'id="ssh"'),
        _tag("p", note, 'class="note"'),
    ]


def _kit_part(invitation: Invitation, family: str) -> list[str]:
    heading, kit, system = _tag("h2", _("Or take your own copy")), invitation.kit, _FAMILIES[family]
    if kit is None or family not in kit.families:
        return [heading, _tag("p", _("Your friend has no kit for {system}: use the line above.").format(system=system))]
    label = _("Download for {system} ({size} MB)").format(system=system, size=kit.megabytes(family))
    note = _("It needs Python ({versions}). If the browser calls the download insecure, choose “Keep”.")
    return [
        heading,
        f"<p>{_tag('a', label, f'download href={download_path(family)}')}</p>",
        _tag("p", _("Open a terminal in that file's folder and type:") if family == "linux" else _(_TERMINALS[family])),
        _tag("pre", _COMMANDS[family], 'id="command"'),
        _tag("p", note.format(versions=", ".join(kit.pythons(family))), 'class="note"'),
    ]


def _link(name: str, code: str, family: str, current: bool) -> str:
    return _tag(
        "a", name, f'href="{PATH}?lang={code}&amp;system={family}"' + (' aria-current="page"' if current else "")
    )


def _tag(name: str, text: str, attributes: str = "") -> str:
    return f"<{name} {attributes}".rstrip() + f">{escape(text)}</{name}>"
