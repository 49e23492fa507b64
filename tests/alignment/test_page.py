"""The HTML page, in real Chromium."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("chrome")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
PAIR = ["The black cat sleeps", "--target", "Le chat noir dort"]

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium on the PATH")


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)


@pytest.fixture
def show(browser, cli, tmp_path):
    """Opens what `align` writes. The page may raise no error, and fetch nothing."""
    page, faults, file = browser.new_page(), [], tmp_path / "page.html"
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda request: request.url == file.as_uri() or faults.append(request.url))

    def open_page(*arguments, **options):
        assert cli("align", *arguments, "-o", file, **options).code == 0
        page.goto(file.as_uri())
        return page

    yield open_page
    page.close()
    assert not faults


def test_pointing_and_tabbing_light_the_partners(show):
    page = show(*PAIR)
    page.locator(".source bdi", has_text="black").hover()
    expect(page.locator("bdi.partner")).to_have_text(["noir"])
    page.locator(".target bdi").first.focus()
    page.keyboard.press("Tab")
    expect(page.locator("bdi.pointed")).to_have_text(["chat"])
    expect(page.locator("bdi.partner")).to_have_text(["cat"])


def test_the_matrix_shows_the_chosen_layer_and_head(show, bundled):
    page, alignment = show(*PAIR), bundled.align(PAIR[0], PAIR[2])
    expect(page.locator("td.link")).to_have_count(len(alignment.links))
    for layer, head in [(1, None), (0, 2), (1, 3)]:
        page.select_option("#layer", str(layer))
        page.select_option("#head", "" if head is None else str(head))
        titles = page.locator("td").evaluate_all("cells => cells.map(cell => cell.title)")
        shown = [int(title.split()[-1].rstrip("%")) for title in titles]
        assert shown == pytest.approx(100 * alignment.attention(layer, head).ravel(), abs=1)


def test_many_pairs_with_their_gold_links(show, tmp_path):
    (tmp_path / "gold").write_text("0-0 1-2 2-1\n" * 59 + "0-0 0p2\n")
    pairs = b"The black cat ||| Le chat noir\n" * 60
    page = show("-i", "-", "--gold", tmp_path / "gold", stdin=pairs)
    last = page.locator("section").last
    expect(page.locator("section")).to_have_count(60)
    expect(last.locator("table")).to_have_count(0)
    last.scroll_into_view_if_needed()
    expect(last.locator("td.sure")).to_have_count(1)
    expect(last.locator("td.possible")).to_have_count(1)
    last.locator("bdi").first.focus()
    expect(last.locator("bdi.possible")).to_have_text(["noir"])


HOSTILE = "</script><script>document.title='ran'</script> <img src=x onerror=f()> \"&amp; <!--"


def test_words_stay_text(show):
    page = show(HOSTILE, "--target", HOSTILE)
    expect(page.locator(".source bdi")).to_have_text(HOSTILE.split())
    expect(page.locator("th[scope=row]")).to_have_text(HOSTILE.split())
    assert page.title() == "Alignments" and page.locator("img").count() == 0


def test_a_notebook_gets_the_page_in_a_frame(browser, bundled):
    page = browser.new_page()
    page.set_content(bundled.align(f"The cat {HOSTILE}", "Le chat")._repr_html_())
    frame = page.frame_locator("iframe")
    frame.locator("bdi", has_text="chat").hover()
    expect(frame.locator("bdi.partner").first).to_have_text("cat")
    assert page.locator("body > *").count() == 1
