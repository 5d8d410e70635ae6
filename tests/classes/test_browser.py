"""One lecture in real browsers, beside a second class that does its homework."""

import csv
import json
from contextlib import ExitStack
from datetime import date, timedelta

import pytest
from playwright.sync_api import expect
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from benchmarks.browser import WINDOW, serving
from benchmarks.proxy import Proxy
from ui.classes.model import end_of, plan_of
from ui.teaching.exercises import sheet_of

PATIENCE = 60_000
PHONE = {"viewport": {"width": 390, "height": 740}, "has_touch": True, "is_mobile": True}
DOTS = ".class-board-values .board-chart:last-child .js-plotly-plot"
STUDENTS = f"document.querySelector('{DOTS}')?.data?.find((each) => each.name === 'students')"


def says(page, text, where=".class"):
    expect(page.locator(where)).to_contain_text(text, timeout=PATIENCE)


def press(page, label):
    page.locator(".class").get_by_text(label, exact=True).and_(page.locator(":not(option)")).click()


def join(phone, link, name):
    phone.goto(link)
    phone.fill(".st-key-student_name input", name)
    phone.click(".st-key-join button")


def slide(phone, value):
    """Move the slider to the stop nearest to a value, and return that stop."""
    slider = phone.locator(".class-control input")
    stops = [float(each) for each in slider.get_attribute("data-stops").split()]
    stop = min(stops, key=lambda each: abs(each - value))
    slider.fill(str(stops.index(stop)))
    return stop


def rename(store, table, name):
    with store.writing() as connection:
        connection.exec_driver_sql(f"ALTER TABLE {table} RENAME TO {name}")


def forge(url, code, key, requests):
    """Send requests that no screen offers. Returns the refusals, and all that the server sent."""
    address, heard = f"{url.replace('http', 'ws')}/live/class", [{}]
    with pytest.raises(InvalidStatus):
        connect(address, origin="http://other.invalid", proxy=None)
    with connect(address, proxy=None, max_size=None) as socket:
        socket.send(json.dumps({"code": code, "key": key, "language": "en", "address": url}))
        for number, (do, place, value) in enumerate(requests, 1):
            socket.send(json.dumps({"id": number, "do": do, "place": place, "value": value}))
            while heard[-1].get("done") != number:
                if isinstance(message := socket.recv(60), str):
                    heard.append(json.loads(message))
    return [each["done"] for each in heard if "refusal" in each], str(heard)


def test_a_lecture_and_homework(browser, app_store):
    due = end_of(date.today() + timedelta(7), None)
    homework, homework_key = app_store.start(plan_of(None, ["kmeans"]), due)
    with ExitStack() as stack, ExitStack() as first:
        url = first.enter_context(serving()).url
        wifi, weak = (stack.enter_context(Proxy(url)) for __ in range(2))
        # Browsers keep a key for each port and class, so the phones can share a profile's scripts.
        teacher = stack.enter_context(browser.new_page(viewport=WINDOW))
        phones = stack.enter_context(browser.new_context(**PHONE))
        ann, twin, other = (phones.new_page() for __ in range(3))
        faults = []
        for page in teacher, ann, twin, other:
            page.on("pageerror", lambda error: faults.append(error))
            page.on("dialog", lambda dialog: dialog.accept())
            page.set_default_timeout(PATIENCE)

        teacher.goto(f"{wifi.url}/class?lesson=density")
        teacher.wait_for_selector(".st-key-start_class")
        teacher.click(".st-key-start_class button")
        link = teacher.get_attribute(".welcome img", "alt")
        code = link.removeprefix(f"{wifi.url}/join?code=")
        join(ann, link, "<i>Ann")
        says(ann, "You are in, <i>Ann.")
        says(teacher, "1 student")

        # A late phone with the same name is another student, and lands on the teacher's step.
        teacher.select_option("[data-name=go]", "3")
        press(ann, "Break up the outer ring")
        says(ann, "Your answer was received")
        join(twin, f"{weak.url}/join?code={code.lower()}", "<i>Ann")
        says(twin, "<i>Ann (2)")
        says(twin, "Step 3 of 5")
        says(teacher, "Answered: 1 of 2")
        assert not teacher.locator(".bar b").count()
        ann.wait_for_selector(".class .js-plotly-plot")

        # The other class gets its own numbers, marked on the server.
        join(other, f"{wifi.url}/join?code={homework}", "Bo")
        other.wait_for_selector(".exercise input")
        (bo,) = app_store.read(homework)[1].values()
        cell, right = next(iter(sheet_of("kmeans", bo.variant("kmeans")).answers().items()))
        other.fill(f"[name='{cell}']", right.text)
        other.keyboard.press("Enter")
        says(other, "Right so far: 1 of")

        # An answer given without a connection arrives later, once.
        weak.cut()
        press(twin, "Join the rings")
        says(twin, "not saved yet")
        assert "received" not in twin.inner_text(".class")
        weak.restore()
        says(twin, "Your answer was received")
        press(teacher, "Votes")
        expect(teacher.locator(".bar b")).to_have_text(["1", "1", "0"])

        # The server is killed, and everybody carries on with another.
        first.close()
        says(ann, "No connection")
        wifi.target = weak.target = url = stack.enter_context(serving()).url
        for page in teacher, ann, twin, other:
            page.wait_for_selector("[data-test-connection-state=CONNECTED]", timeout=PATIENCE)
        says(teacher, "Answered: 2 of 2")
        press(teacher, "Reveal")
        says(ann, "Correct: “Break up the outer ring”")
        says(twin, "Not “Join the rings”")
        says(teacher, "552", ".class-boards")

        teacher.select_option("[data-name=go]", "5")
        says(ann, "Challenge.")
        says(twin, "Challenge.")
        values = [slide(ann, 0.17), slide(twin, 0.09)]
        says(ann, "Solved.")
        says(twin, "does not meet the goal")
        says(teacher, "Solved: 1 of 2")
        teacher.wait_for_function(f"{STUDENTS}?.y.length === 2")
        assert teacher.evaluate(f"[...{STUDENTS}.y]") == values
        says(teacher, "k-distance plot", DOTS)
        dot = teacher.locator(f"{DOTS} .point").first.bounding_box()
        teacher.mouse.move(dot["x"] + dot["width"] / 2, dot["y"] + dot["height"] / 2)
        teacher.wait_for_selector(f"{DOTS} .hovertext")
        teacher.mouse.down()
        teacher.mouse.up()
        says(teacher, "one student's picture")
        says(teacher, f"eps = {values[0]:g}", DOTS)
        key = teacher.evaluate(f"localStorage['mlscope:class/{code}']").split()[0]
        assert "Ann" not in teacher.content()
        assert key not in teacher.content() + teacher.url + link

        teachers_only = [("reveal", 5, None), ("delete", 5, None), ("marks", 5, None)]
        cheats = [("choose", 3, 2), ("move", 5, ["nan"]), ("move", 5, {"solved": True})]
        refused, heard = forge(url, code, app_store.join(code, "Cy"), teachers_only + cheats)
        assert refused == [1, 2, 3, 4, 5, 6] and "Ann" not in heard

        press(teacher, "Follow me")
        press(twin, "← Back")
        says(twin, "Step 4 of 5")
        says(ann, "Step 5 of 5")
        press(teacher, "Students")
        press(teacher, "Names")
        says(teacher, "<i>Ann (2)")
        press(teacher, "More")
        with teacher.expect_download() as download:
            press(teacher, "Download the marks (CSV)")
        with download.value.path().open(encoding="utf-8-sig") as file:
            totals = {row["Student"]: float(row["Total"]) for row in csv.DictReader(file)}
        assert totals == {"<i>Ann": 2, "<i>Ann (2)": 0, "Cy": 0}
        teacher.evaluate("DataTransfer.prototype.setData = (__, text) => (window.copied = text); 0")
        press(teacher, "Copy the teacher's key")
        assert teacher.evaluate("copied") == f"{code}-{key}"
        press(teacher, "More")
        teacher.locator("tr", has_text="Ann (2)").get_by_text("Remove").click()
        says(twin, "You are not in this class")

        teacher.select_option("[data-name=go]", label="Recap")
        expect(teacher.locator(".message li").first).to_have_css("font-size", "27.32px")

        # A quick question about a lab's view brings the phones along.
        teacher.get_by_role("link", name="Clustering").click()
        teacher.click(".st-key-to_class button")
        teacher.fill(".st-key-question_text input", "Is k right?")
        expect(teacher.locator(".stSidebar")).to_be_hidden()
        teacher.keyboard.press("Tab")
        teacher.click(".st-key-hand_out button")
        says(ann, "Is k right?")
        says(ann, "Elbow curve", ".class-boards")
        press(ann, "No")
        says(teacher, "Answered: 1 of 2")
        press(teacher, "More")
        press(teacher, "Delete the class")
        says(ann, "You are not in this class")
        teacher.wait_for_selector(".st-key-start_class")

        # While the database is away the student is told, and the entry waits for it.
        rename(app_store, "mlscope_answers", "away")
        other.locator(".exercise input").nth(1).fill("99")
        other.keyboard.press("Enter")
        says(other, "cannot reach the database")
        rename(app_store, "away", "mlscope_answers")
        says(other, "This is not right.")
        assert app_store.read(homework)[1][bo.id].answers[1].tries == 1

        other.reload()
        says(other, "Right so far: 1 of")
        assert other.input_value(f"[name='{cell}']") == right.text
        refused, heard = forge(url, homework, homework_key, [("marks", 0, None)])
        assert not refused and "Bo," in heard and "Ann" not in heard
        assert not faults
