"""Handing a view to a class: the link, its QR code, hidden controls and the projector view."""

from urllib.parse import urlencode, urlsplit

import segno
import streamlit as st

from algorithms.params import Choices, Flag
from algorithms.text import N_, _
from ui.controls.panel import Panel
from ui.runtime.server import LOOPBACK

PROJECTOR = Flag(
    "projector",
    N_("Projector view"),
    N_("Shows only the picture and the player, in large type."),
    False,
)
# A phone cannot read a denser code from across a room.
QR_CHARACTERS = 1_200


def page_address() -> str:
    """In a classroom, one that other devices can open."""
    address = urlsplit(st.context.url or "")
    public = st.get_option("browser.serverAddress")
    if address.hostname in LOOPBACK and public not in LOOPBACK:
        address = address._replace(netloc=f"{public}:{address.port}")
    return address.geturl()


def link_of(page: str, panel: Panel) -> str:
    query = {name: tokens for name, tokens in panel.link.in_use.items() if name != PROJECTOR.name}
    return f"{page}?{urlencode(query, doseq=True, safe=',')}"


def share_menu(panel: Panel) -> None:
    menu = st.popover(_("Share"), icon=":material/share:", key="share", on_change="rerun")

    def fill() -> None:
        """Once the page has run, when all its controls are known."""
        hiding = N_(
            "Whoever opens the link does not see these controls, so that an exercise has one knob."
        )
        labels = {name: panel.params[name].label for name in panel.controls}
        labels |= {name: name for name in panel.hidden if name not in labels}
        with menu, st.container(horizontal=True):
            with st.container(key="address", width=220):
                address = st.container()
                panel.add(Choices("hide", N_("Controls to hide"), hiding, (), labels))
            link = link_of(page_address(), panel)
            address.caption(_("This link opens the view as it is now."))
            address.code(link, language=None)
            if urlsplit(link).hostname in LOOPBACK:
                address.caption(
                    _("This address works only here. For a class, start `mlscope --classroom`.")
                )
            if len(link) > QR_CHARACTERS:
                address.caption(_("This link is too long for a QR code that a phone could read."))
            else:
                code = segno.make_qr(link, error="l", boost_error=False)
                st.image(code.svg_data_uri(light="white", omitsize=True), width=420)

    if menu.open:
        panel.later.append(fill)


def projector_switch(panel: Panel) -> None:
    on = panel[PROJECTOR.name]
    st.button(
        _("Leave") if on else _("Present"),
        key="projector",
        help=str(PROJECTOR.help),
        icon=":material/fullscreen_exit:" if on else ":material/present_to_all:",
        on_click=panel.set,
        args=({PROJECTOR.name: not on},),
    )
