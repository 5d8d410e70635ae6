"""The `mlscope` command."""

import ipaddress
import os
import socket
import sys
import webbrowser
from functools import partial
from importlib import import_module
from io import StringIO
from pathlib import Path
from threading import Thread

import psutil
import segno
import streamlit as st

from . import streamlit_internals as internals

APP = Path(__file__).resolve().parents[2] / "app.py"
VIRTUAL = ("docker", "br-", "veth", "virbr", "vmnet", "vboxnet", "tun", "utun", "vethernet")
USAGE = """\
mlscope                       open the app on this computer
mlscope FILE                  open it on your own table
mlscope FOLDER                serve your own course
mlscope [FOLDER] --classroom  let everyone on this network open it
mlscope check FOLDER          check a course's lessons

Streamlit's options pass through, such as --server.port=9000. `streamlit run --help` lists them."""


def main() -> None:
    """Run the app. Streamlit reads the settings beside it, and its own options override them."""
    internals.stop_address_lookups()
    os.environ["MLSCOPE_COMMAND"] = "1"  # see is_local in server.py
    options = sorted(sys.argv[1:], key=lambda option: option == "--classroom")
    if {"-h", "--help"} & {*options}:
        print(USAGE)
        return
    if options[:1] == ["check"]:
        sys.exit(check(options[1:]))
    if options and not options[0].startswith("-"):
        path = Path(options[0])
        options = (course_options if path.is_dir() else file_options)(path, options[1:])
    if "--classroom" in options:
        options.remove("--classroom")
        options = [*classroom_options(), *options]
        internals.replace_greeting(announce)
    internals.run_command(["run", str(APP), *options], "mlscope")


def check(arguments: list[str]) -> int:
    """`mlscope check FOLDER [LESSON ...]`. Returns the exit code."""
    if not arguments or not Path(arguments[0]).is_dir():
        sys.exit("Name a course's folder: mlscope check FOLDER [LESSON ...]")
    os.environ["MLSCOPE_COURSE"] = str(folder := Path(arguments[0]).resolve())
    sys.path.insert(0, str(APP.parent))  # as Streamlit does for the app
    internals.quieten()
    return int(import_module("ui.teaching.check").report(folder, arguments[1:]))


def course_options(folder: Path, options: list[str]) -> list[str]:
    """Have the app serve this course. Returns the options for Streamlit."""
    os.environ["MLSCOPE_COURSE"] = str(folder.resolve())  # see course_files.py
    return opening_on("lessons", folder.resolve().name, options)


def file_options(file: Path, options: list[str]) -> list[str]:
    """Have the app open on this file. Returns the options for Streamlit."""
    if not file.is_file() or not os.access(file, os.R_OK):
        sys.exit(f"There is no file or folder that can be read at {file}.")
    if "--classroom" in options:
        sys.exit("A file opens on this computer only. Leave out --classroom, or upload the file.")
    os.environ["MLSCOPE_FILE"] = str(file.resolve())  # see command_file in upload_store.py
    return opening_on("data?dataset=upload", file.name, options)


def opening_on(link: str, name: str, options: list[str]) -> list[str]:
    if "--classroom" in options:
        return options
    headless = any(option.startswith("--server.headless") for option in options)
    internals.replace_greeting(partial(show, link, name, not headless))
    # Streamlit would open the home page.
    return ["--server.headless=true", *options]


def show(link: str, name: str, browse: bool) -> None:
    url = f"{internals.address()}/{link}"
    print(f"\nMLScope shows {name} at {url}\n", flush=True)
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
    url += "/lessons" if os.environ.get("MLSCOPE_COURSE") else ""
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
