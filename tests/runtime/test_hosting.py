"""The app as others install and host it, outside the checkout."""

import asyncio
import re
import shutil
import subprocess
import sys
import sysconfig
import venv
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import packages_distributions
from pathlib import Path
from urllib.request import urlopen

import psutil
import pytest

from benchmarks.browser import ROOT, grab, serving, settle, slider_point, streamlit_run, visit
from benchmarks.visitor import visiting
from ui.page.navigation import PAGES

SOURCE = ["app.py", "pages", "algorithms", "datasets", "ui"]
SHIPPED = [
    *SOURCE,
    ".streamlit",
    "requirements.txt",
    "pyproject.toml",
    "README.md",
    "tests/requirements.txt",
]


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    folder = tmp_path_factory.mktemp("checkout")
    (folder / "tests").mkdir()
    for name in SHIPPED:
        if (ROOT / name).is_dir():
            shutil.copytree(
                ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__")
            )
        else:
            shutil.copy(ROOT / name, folder / name)
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for command in (["init", "-q"], ["add", "."], [*identity, "commit", "-qm", "Test"]):
        subprocess.run(["git", *command], cwd=folder, check=True)
    return folder


def errors_of(visits, url):
    errors = []
    # Playwright keeps an event loop running in this thread.
    with ThreadPoolExecutor() as other:
        other.submit(asyncio.run, asyncio.wait_for(visits(url, errors), 180)).result()
    return errors


async def open_every_page(url, errors):
    for each in PAGES:
        async with visiting(url, each.name.removeprefix("home"), errors):
            pass


def opens(page, url):
    page.goto(url)
    page.wait_for_selector(".stMain h1, .stMain h3, .stException", timeout=120_000)
    settle(page)
    return not page.locator(".stException, [data-testid=stAlertContentError]").count()


def test_requirements_name_everything_that_the_app_imports():
    files = [
        file
        for name in SOURCE
        for file in [ROOT / name, *(ROOT / name).rglob("*")]
        if file.suffix == ".py"
    ]
    imported = {
        name
        for file in files
        for name in re.findall(
            r"(?m)^\s*(?:from|import) (\w+)[\w.]*(?: import| as|$)", file.read_text("utf-8")
        )
    }
    required = set(re.findall(r"(?m)^[\w-]+", (ROOT / "requirements.txt").read_text("utf-8")))
    providers = packages_distributions()
    for name in imported - set(SOURCE) - sys.stdlib_module_names:
        assert required & {each.lower().replace("_", "-") for each in providers[name]}, name


def test_a_git_url_installs_a_command_that_runs_every_page(checkout, page, tmp_path):
    """pip builds the wheel. The libraries are borrowed from this environment, to save minutes."""
    venv.create(tmp_path / "env", symlinks=True)
    programs = tmp_path / "env" / "bin"
    install = ["install", "-q", "--no-deps", f"git+{checkout.as_uri()}"]
    subprocess.run(
        [sys.executable, "-m", "pip", "--python", programs / "python", *install], check=True
    )
    (packages,) = tmp_path.glob("env/lib/*/site-packages")
    assert {each.name.split("-")[0] for each in packages.iterdir()} == {"mlscope"}
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"), "utf-8")
    shown = subprocess.check_output([programs / "mlscope", "--help"], cwd=tmp_path, text=True)
    assert "--server.port" in shown and "--classroom" in shown
    with serving([programs / "mlscope", "--server.baseUrlPath=school/ml"], tmp_path) as server:
        assert not errors_of(open_every_page, f"{server.url}/school/ml")
        visit(page, f"{server.url}/school/ml/clustering?dataset=iris")
        grab(page, "k")
        page.mouse.move(*slider_point(page, "k", 0.5))
        page.wait_for_selector(".board-numbers > div:first-child strong:text-is('8')")


def test_by_default_the_command_stays_on_loopback_and_sends_no_statistics(tmp_path):
    """Streamlit's server is replaced by a line that prints the settings it would have used."""
    probe = (
        "from streamlit import config; from streamlit.web import bootstrap; from ui.runtime import launcher\n"
        "bootstrap.run_asgi_app = lambda *a, **k: print(*map(config.get_option, names))\n"
        "names = 'server.address', 'browser.gatherUsageStats'\n"
        "launcher.main()"
    )
    printed = subprocess.check_output(
        [sys.executable, "-c", f"import sys; sys.path.insert(0, {str(ROOT)!r})\n{probe}"],
        cwd=tmp_path,
        text=True,
    )
    assert printed.split() == ["127.0.0.1", "False"]


def test_classroom_prints_its_address_and_code_and_contacts_nothing(tmp_path):
    guarded = f"""
import socket, sys
sys.path.insert(0, {str(ROOT)!r})
sys.stdout = open("printed", "w", encoding="utf-8")
def refuse(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo") and "127.0.0.1" not in str(arguments):
        open("contacted", "w").close()
        raise OSError("refused by the test")
sys.addaudithook(refuse)
from ui.runtime import launcher
launcher.local_addresses = lambda: ["classroom.invalid"]
launcher.main()
"""
    with serving([sys.executable, "-c", guarded, "--classroom"], tmp_path) as server:
        assert urlopen(f"{server.url}/_stcore/health").read() == b"ok"
        assert urlopen(f"{server.url}/clustering").status == 200
        assert {each.laddr.ip for each in psutil.Process(server.pid).net_connections()} == {
            "127.0.0.1"
        }
    printed = (tmp_path / "printed").read_text("utf-8")
    assert server.url.replace("127.0.0.1", "classroom.invalid") in printed and "█" in printed
    assert not (tmp_path / "contacted").exists()


def test_a_cold_deep_link_on_a_checkout_that_is_never_written_to(checkout, page, monkeypatch):
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    with serving(streamlit_run(Path("app.py")), checkout) as server:
        assert opens(page, f"{server.url}/compare?lang=en")
        assert page.get_by_role("link", name="MLScope").first.is_visible()
    assert not subprocess.check_output(["git", "status", "--porcelain"], cwd=checkout)


def test_a_server_short_of_memory_forgets_closed_tabs_and_says_so(monkeypatch):
    monkeypatch.setenv("MLSCOPE_MEMORY_MB", "100")
    # Within the limits on rows and bytes, and reading it takes 100 MB, three times a small job's share.
    table = "".join(f"{n}," * 19 + "a\n" for n in range(100_000)).encode()

    async def comes_back(url, session):
        async with visiting(url, "lessons", [], session) as again:
            return again.session == session

    async def lesson(url, errors):
        while True:  # the server may forget a tab early, as it tidies up every few seconds
            async with visiting(url, "lessons", errors) as closed:
                assert not errors
            await asyncio.sleep(0.2)
            if await comes_back(url, closed.session):
                break
        async with visiting(url, "data?dataset=upload", errors) as heavy:
            await heavy.upload(table)
        assert not await comes_back(url, closed.session)

    with serving() as server:
        assert "100 MB" in errors_of(lesson, server.url)[0]
