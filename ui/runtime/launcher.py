"""The `mlscope` command."""

import ipaddress
import os
import socket
import sys
from io import StringIO
from pathlib import Path

import psutil
import segno
import streamlit as st

from . import streamlit_internals as internals

APP = Path(__file__).resolve().parents[2] / "app.py"
VIRTUAL = ("docker", "br-", "veth", "virbr", "vmnet", "vboxnet", "tun", "utun", "vethernet")


def main() -> None:
    """Run the app. Streamlit reads the settings beside it, and its own options override them."""
    internals.stop_address_lookups()
    os.environ["MLSCOPE_COMMAND"] = "1"  # see is_local in server.py
    options = sys.argv[1:]
    if "--classroom" in options:
        options.remove("--classroom")
        options = [*classroom_options(), *options]
        internals.replace_greeting(announce)
    internals.run_command(["run", str(APP), *options], "mlscope")


def classroom_options() -> list[str]:
    if not (addresses := local_addresses()):
        sys.exit("This computer is on no local network. Join the class's Wi-Fi and try again.")
    return ["--server.address=0.0.0.0", f"--browser.serverAddress={addresses[0]}"]


def local_addresses() -> list[str]:
    """This machine's IPv4 addresses, the likeliest to reach a classroom first."""
    states, found = psutil.net_if_stats(), []
    for name, entries in psutil.net_if_addrs().items():
        for entry in entries:
            if entry.family == socket.AF_INET and name in states and states[name].isup:
                address = ipaddress.ip_address(entry.address)
                if not address.is_loopback:
                    unlikely = (
                        name.lower().startswith(VIRTUAL),
                        address.is_link_local,
                        not address.is_private,
                    )
                    found.append((unlikely, entry.address))
    return [address for _unlikely, address in sorted(found)]


def announce() -> None:
    host, url = st.get_option("browser.serverAddress"), internals.address()
    print(f"\nAnyone on this network can open MLScope at {url}\n")
    print_qr_code(url)
    if others := [each for each in local_addresses() if each != host]:
        print(
            f"\nIf phones cannot reach it, add --browser.serverAddress with one of: {', '.join(others)}"
        )
    sys.stdout.flush()


def print_qr_code(url: str) -> None:
    code, blocks = segno.make_qr(url), StringIO()
    code.terminal(blocks, compact=True)
    try:
        print(blocks.getvalue(), end="")
    except UnicodeEncodeError:
        code.terminal(sys.stdout)  # twice the size, and made of coloured spaces
