from playwright.sync_api import expect

from benchmarks.browser import settle, visit


def test_a_reader_follows_the_story_and_takes_the_report(page, server, tmp_path):
    page.set_default_timeout(60_000)
    visit(page, f"{server}/case?stage=rules&k=2&folds=2&n_estimators=20&epochs=5")
    page.get_by_role("button", name="Next chapter").click()
    expect(page.locator(".st-key-positive")).to_be_visible(timeout=60_000)
    expect(page.locator(".st-key-min_support")).to_be_hidden()
    page.get_by_role("button", name="Show the test score").first.click()
    expect(page.locator(".st-key-overview")).to_contain_text("test households", timeout=60_000)
    settle(page)
    page.get_by_role("button", name="Export").click()
    with page.expect_download() as download:
        page.locator(".st-key-download_report button").first.click()
    download.value.save_as(tmp_path / "report.html")
    page.route("**/report.html", lambda route: route.fulfill(path=tmp_path / "report.html"))
    page.goto(f"{server}/report.html")
    for chapter in ("look", "reduce", "segment", "rules", "predict"):
        expect(page.locator(f".st-key-{chapter} .main-svg").first).to_be_attached(timeout=60_000)
