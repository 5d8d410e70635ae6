"""A report has no server behind it, so it must not ask for clicks."""

from benchmarks.browser import visit


def test_a_report_asks_for_no_clicks(browser, server, page, tmp_path):
    visit(page, f"{server}/clustering?tab=starts")
    for words in (".st-key-overview .board-grid", ".st-key-tab_starts .board-sentence"):
        assert "click" in page.inner_text(words).lower()
    page.locator(".st-key-export button").first.click()
    with page.expect_download() as download:
        page.locator(".st-key-download_report button").click()
    download.value.save_as(report := tmp_path / "report.html")
    with browser.new_page() as offline:
        offline.goto(report.as_uri())
        offline.wait_for_selector(".st-key-tab_starts [data-drawn]")
        assert (
            "SSE" in offline.inner_text("body")
            and "click" not in offline.inner_text("body").lower()
        )
