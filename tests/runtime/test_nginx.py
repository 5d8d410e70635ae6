"""The app behind a real nginx. The commands and the configuration are those in docs/hosting.md."""

import csv
import json
import os
import re
import shlex
import shutil
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, closing, contextmanager
from http.client import HTTPConnection
from urllib.parse import urlsplit

import psutil
import pytest
from playwright.sync_api import expect
from streamlit import config
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from benchmarks.browser import ROOT, grab, listening, send_file, serving, settle, slider_point
from ui.classes.model import plan_of
from ui.classes.store import Store
from ui.teaching.lessons import lessons

MANUAL = (ROOT / "docs" / "hosting.md").read_text("utf-8")
SCHOOL, UPSTREAMS, STICKY = re.findall(r"(?s)```nginx\n(.*?)```", MANUAL)
NGINX, POSTGRES = shutil.which("nginx"), os.environ.get("MLSCOPE_TEST_POSTGRES")
# Community Cloud shows a page of its own, with the app in a frame, and strips the frame's prefix.
CLOUD = """location / { default_type text/html;
    return 200 '<iframe src="/~/+$request_uri" width=1300 height=700></iframe>'; }"""
TABLE = b"a,b\n" + b"".join(b"%d.5,%d.5\n" % (n % 7, n * n % 11) for n in range(40))
HEADLINE, PATIENT = ".st-key-overview .board-numbers strong >> nth=0", {"timeout": 60_000}

pytestmark = pytest.mark.skipif(not (NGINX or os.environ.get("CI")), reason="no nginx on PATH")


@contextmanager
def nginx(folder, server_block, http_block="", ports=()):
    """Yields its address. `ports` take the places of the manual's 8501 and 8502."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    kinds = "client_body", "proxy", "fastcgi", "uwsgi", "scgi"
    temporary = " ".join(f"{kind}_temp_path {folder};" for kind in kinds)
    http_block, server_block = (
        re.sub("850([12])", lambda found: str(ports[int(found[1]) - 1]), text)
        for text in (http_block, server_block)
    )
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid nginx.pid; events {{}} http {{ access_log off; {temporary}\n"
        f"{http_block} server {{ listen 127.0.0.1:{port};\n{server_block} }} }}"
    )
    with subprocess.Popen([NGINX, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as process:
        try:
            while not listening(port):
                assert process.poll() is None, "nginx refused its configuration"
                time.sleep(0.02)
            yield f"http://127.0.0.1:{port}"
        finally:
            process.kill()


@pytest.fixture(scope="module")
def copies():
    """Two servers. Only the second may be killed."""
    lines = re.findall(r"(?m)^mlscope (.*baseUrlPath.*?)(?: --server.port.*)?$", MANUAL)
    assert len(lines) == 3 and len(set(lines)) == 1
    options = shlex.split(lines[0].replace("school.example", "127.0.0.1"))
    command = [sys.executable, "-c", "from ui.runtime import launcher; launcher.main()", *options]
    with pytest.MonkeyPatch.context() as patch, ExitStack() as stack:
        if POSTGRES:
            patch.setenv("MLSCOPE_DATABASE_URL", POSTGRES)
        yield [stack.enter_context(serving(command)) for __ in range(2)]


def port_of(url):
    return urlsplit(url).port


def fetch(url, path, method="GET", **headers):
    with closing(HTTPConnection("127.0.0.1", port_of(url), timeout=60)) as line:
        line.request(method, path, headers=headers)
        return line.getresponse()


def socket_to(url, **options):
    return connect(url.replace("http", "ws"), proxy=None, max_size=None, open_timeout=60, **options)


def test_a_school_server(copies, tmp_path):
    with nginx(tmp_path, SCHOOL, ports=[port_of(copies[0].url)]) as url:
        link = f"/mlscope/data?drawing={'a' * 20_000}"
        assert fetch(url, link, Referer=url + link).status == 200
        for path in "_stcore/stream", "live", "live/class":
            with socket_to(f"{url}/mlscope/{path}", origin=url):
                pass
            with pytest.raises(InvalidStatus, match="403"):
                socket_to(f"{url}/mlscope/{path}", origin="http://other.invalid")
        # The length alone decides. A 403 is from Streamlit, which misses its token.
        most = config.get_option("server.maxUploadSize") * 2**20
        for length, status in (most + 1000, 403), (most + 2**21, 413):
            headers = {"Content-Length": str(length)}
            assert fetch(url, "/mlscope/_stcore/upload_file/a/b", "PUT", **headers).status == status


def ask(line, do, value=None):
    """Make a request of the class. Returns all that has changed by the time that it is done."""
    line.send(json.dumps({"id": 1, "do": do, "place": 3, "value": value}))
    state = {}
    while "done" not in state:
        if isinstance(message := line.recv(60), str):
            state |= json.loads(message)
    assert "refusal" not in state
    return state


@pytest.mark.skipif(not (POSTGRES or os.environ.get("CI")), reason="no MLSCOPE_TEST_POSTGRES")
def test_two_copies_keep_their_visitors_and_a_class_outlives_one(copies, page, tmp_path):
    first, second = ports = [port_of(each.url) for each in copies]
    block = re.sub("proxy_pass .*", STICKY, SCHOOL)
    with nginx(tmp_path, block, UPSTREAMS, ports) as url, ExitStack() as stack:

        def copy_for(cookie=""):
            given = fetch(url, "/mlscope/", Cookie=cookie).getheader("Set-Cookie")
            return int(re.match(r"mlscope_copy=(\d+)", given)[1])

        def attend(key, port):
            cookie = {"Cookie": f"mlscope_copy={port}"}
            line = socket_to(f"{url}/mlscope/live/class", additional_headers=cookie, max_queue=None)
            greeting = {"code": code, "key": key, "language": "en", "address": url}
            stack.enter_context(line).send(json.dumps(greeting))
            return line

        def says(text):
            expect(page.locator(".class")).to_contain_text(text, **PATIENT)

        # Visitors from one address are spread, and the browser is next in turn for the second copy.
        assert [copy_for(), copy_for("mlscope_copy=other"), copy_for()] == [first, second, first]
        page.context.clear_cookies(name="mlscope_copy")
        page.goto(f"{url}/mlscope/clustering?dataset=upload")
        send_file(page, TABLE)
        grab(page, "k")
        page.mouse.move(*slider_point(page, "k", 0.5))
        expect(page.locator(HEADLINE)).to_have_text("8", **PATIENT)
        page.mouse.up()
        settle(page)
        page.click(".st-key-export button >> nth=0")
        with page.expect_download() as download:
            page.click(".st-key-download_json button")
        assert json.loads(download.value.path().read_bytes())["params"]["k"] == 8

        store = stack.enter_context(closing(Store(POSTGRES)))
        code, key = store.start(plan_of(lessons()["density"]))
        stack.callback(store.delete, code, key)
        teacher = attend(key, first)
        ask(teacher, "go", 3)
        for name, port in ("Bo", first), ("Cy", second):
            ask(attend(store.join(code, name), port), "choose", 3)
        page.goto(f"{url}/mlscope/join?code={code}")
        page.fill(".st-key-student_name input", "Ann")
        page.click(".st-key-join button")
        page.locator(".class button", has_text="Join the rings").click()
        says("Your answer was received")

        # Ann changes her mind, and her copy dies with that answer unread.
        doomed = psutil.Process(copies[1].pid)
        workers = doomed.children(True)
        doomed.suspend()
        page.locator(".class button", has_text="Break up the outer ring").click()
        for process in doomed, *workers:
            process.kill()
        says("No connection")
        expect(page.locator(".class-status")).to_be_empty(**PATIENT)
        ask(teacher, "reveal")
        says("Correct: “Break up the outer ring”")
        marks = csv.DictReader(ask(teacher, "marks")["download"][1].lstrip("\ufeff").splitlines())
        points = {row["Student"]: float(row["3. Prediction"]) for row in marks}
        assert points == {"Ann": 1, "Bo": 0, "Cy": 0}
        # She stays where her new session is, should her old copy come back.
        cookies = {each["name"]: each["value"] for each in page.context.cookies()}
        assert cookies["mlscope_copy"] == str(first)


def test_a_new_visitor_in_community_clouds_frame(server, page, tmp_path):
    block = SCHOOL.replace("/mlscope/", "/~/+/").replace("8501;", "8501/;") + CLOUD
    held, paths = [], []
    page.route(
        "**/MaterialSymbols*",
        lambda route: (
            held.append(route) if route.request.resource_type == "font" else route.abort()
        ),
    )
    page.on("request", lambda request: paths.append(urlsplit(request.url).path))
    with nginx(tmp_path, block, ports=[port_of(server)]) as url:
        page.goto(f"{url}/clustering?dataset=iris")
        app = page.frames[1]
        with page.expect_request(
            lambda request: request.resource_type == "font" and "Material" in request.url, **PATIENT
        ):
            app.wait_for_selector(".board[data-drawn]", **PATIENT)
        settle(app)

        # An icon is blank until its font arrives, and then takes no more room.
        icon = app.locator(".st-key-export [data-testid=stIconMaterial]").first
        expect(icon).to_have_css("opacity", "0")
        box = icon.bounding_box()
        held.pop().continue_()
        expect(icon).to_have_css("opacity", "1", **PATIENT)
        assert icon.bounding_box() == box

        app.locator(".st-key-k [data-testid=stSliderThumbValue]").locator("..").hover()
        page.mouse.down()
        page.mouse.move(*slider_point(app, "k", 0.5))
        expect(app.locator(HEADLINE)).to_have_text("8", **PATIENT)
        page.mouse.up()
        app.wait_for_url(re.compile(r"/~/\+/clustering\?.*k=8"))
    assert [each for each in paths if each.startswith("/") and "/~/+/" not in each] == [
        "/clustering"
    ]
