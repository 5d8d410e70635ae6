"""The `mlscope` command."""

import ipaddress
import os
import socket
import sys
import webbrowser
from functools import partial
from io import StringIO
from pathlib import Path
from threading import Thread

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
    if options and not options[0].startswith("-"):
        options = file_options(Path(options[0]), options[1:])
    if "--classroom" in options:
        options.remove("--classroom")
        options = [*classroom_options(), *options]
        internals.replace_greeting(announce)
    internals.run_command(["run", str(APP), *options], "mlscope")


def file_options(file: Path, options: list[str]) -> list[str]:
    """Have the app open on this file. Returns the options for Streamlit."""
    if not file.is_file() or not os.access(file, os.R_OK):
        sys.exit(f"There is no file that can be read at {file}.")
    if "--classroom" in options:
        sys.exit("A file opens on this computer only. Leave out --classroom, or upload the file.")
    os.environ["MLSCOPE_FILE"] = str(file.resolve())  # see command_file in upload_store.py
    headless = any(option.startswith("--server.headless") for option in options)
    internals.replace_greeting(partial(show_file, file, not headless))
    # Streamlit would open the home page.
    return ["--server.headless=true", *options]


def show_file(file: Path, browse: bool) -> None:
    url = f"{internals.address()}/data?dataset=upload"
    print(f"\nMLScope shows {file.name} at {url}\n", flush=True)
    if browse:
        Thread(target=webbrowser.open, args=[url], daemon=True).start()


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
