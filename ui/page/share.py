"""Sharing a view: the link, its QR code, embed code, hidden controls and the projector view."""

from collections.abc import Mapping
from html import escape
from typing import Literal
from urllib.parse import urlencode, urlsplit

import segno
import streamlit as st

from algorithms.params import Choices, Flag
from algorithms.text import N_, _
from ui.classes.handing import class_button
from ui.controls.dock import IN_A_ROW
from ui.controls.links import Tokens
from ui.controls.panel import Panel
from ui.runtime.server import LOOPBACK
from ui.teaching.draft import add_view

PROJECTOR = Flag(
    "projector",
    N_("Projector view"),
    N_("Fills the screen with the picture, its words and its main sliders."),
    False,
)
# A phone cannot read a denser code from across a room.
QR_CHARACTERS = 1_200
LOCAL_ONLY = N_("This address works only here. For a class, start `mlscope --classroom`.")


def page_address() -> str:
    """The page's address. In a classroom, it is one that other devices can open."""
    address = urlsplit(st.context.url or "")
    public = st.get_option("browser.serverAddress")
    if address.hostname in LOOPBACK and public not in LOOPBACK:
        address = address._replace(netloc=f"{public}:{address.port}")
    return address.geturl()


def link_of(page: str, panel: Panel) -> str:
    return shared_link(page, panel.link.in_use)


def shared_link(page: str, query: Mapping[str, Tokens]) -> str:
    shared = {name: tokens for name, tokens in query.items() if name != PROJECTOR.name}
    return f"{page}?{urlencode(shared, doseq=True, safe=',')}"


def embed_code(page: str, panel: Panel) -> str:
    """HTML for a frame. Streamlit's own `embed` setting tells the page that it is in one."""
    address = escape(shared_link(page, {**panel.link.in_use, "embed": ["true"]}))
    return f'<iframe src="{address}" width="800" height="500" title="MLScope"></iframe>'


def show_qr_code(link: str, width: int | Literal["stretch"]) -> None:
    if len(link) > QR_CHARACTERS:
        st.caption(_("This link is too long for a QR code that a phone could read."))
    else:
        st.html(qr_image(link), width=width)


def qr_image(link: str) -> str:
    code = segno.make_qr(link, error="l", boost_error=False)
    image = code.svg_data_uri(light="white", omitsize=True)
    return f'<img src="{escape(image)}" alt="{escape(link)}" width="100%">'


def is_local_link(link: str) -> bool:
    return urlsplit(link).hostname in LOOPBACK


def warn_if_local(link: str) -> None:
    if is_local_link(link):
        st.caption(str(LOCAL_ONLY))


def share_menu(panel: Panel) -> None:
    menu = st.popover(_("Share"), icon=":material/share:", key="share", on_change="rerun")

    def fill() -> None:
        """Fill the menu. This is called after the page has run, when all its controls are known."""
        page = page_address()
        with menu, st.container(horizontal=True):
            with st.container(key="address", width=270, gap="xsmall"):
                address = st.container(gap="xsmall")
                add_choices(panel)
                st.caption(_("Paste this code into a slide or a course page."))
                st.code(embed_code(page, panel), language=None)
            with address:
                st.caption(_("This link opens the view as it is now."))
                st.code(link_of(page, panel), language=None)
                warn_if_local(page)
                if st.button(_("Add this view to a lesson"), "add_view", icon=":material/add:"):
                    add_view(panel)
                class_button(panel, "ask_class")
            show_qr_code(shared_link(page, panel.short_query()), 360)

    if menu.open:
        panel.later.append(fill)


def add_choices(panel: Panel) -> None:
    """Which controls the link hides, and which sliders stand beside the picture."""
    labels = {name: panel.params[name].label for name in panel.controls}
    labels |= {name: name for name in (*panel.hidden, *panel["sliders"]) if name not in labels}
    about = N_(
        "Whoever opens the link does not see these controls, so that an exercise has one knob."
    )
    panel.add(Choices("hide", N_("Controls to hide"), about, (), labels))
    about = N_("A frame, the projector view and a phone show these beside the picture.")
    sliders = {name: labels[name] for name in (*panel.dockable, *panel["sliders"])}
    panel.add(
        Choices("sliders", N_("Sliders beside the picture"), about, (), sliders),
        placeholder=_("The algorithm's first two"),
        max_selections=max(IN_A_ROW, len(panel["sliders"])),
    )


def qr_menu(panel: Panel) -> None:
    """On a projector, the code fills the screen. keyboard.js opens it with the Q key."""
    menu = st.popover(_("QR code (Q)"), icon=":material/qr_code_2:", key="qr", on_change="rerun")

    def fill() -> None:
        link = shared_link(page_address(), panel.short_query())
        with menu, st.container(key="qr_code", gap="xsmall"):
            show_qr_code(link, "stretch")
            st.text(link[:QR_CHARACTERS])
            warn_if_local(link)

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
