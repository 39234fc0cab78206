"""What a person at the browser waits for. All times here are by the clock on the wall."""

import sys
import time

import numpy as np

from tests.browser.driver import Visitor, running_server

WATCH_FRAMES = """async seconds => {
    let drawn = 0, blank = 0, before = null;
    for (const end = performance.now() + 1000 * seconds; performance.now() < end; ) {
        await new Promise(requestAnimationFrame);
        const hosts = [...document.querySelectorAll('[class*="st-key-picture-"] *')].filter(node => node.shadowRoot);
        const pictures = hosts.map(host => host.shadowRoot.querySelector("svg")).filter(svg => svg?.clientHeight);
        const step = document.querySelector(".st-key-sentence").innerText;
        blank += pictures.length < 3;
        drawn += step != before;
        before = step;
    }
    return [drawn / seconds, blank];
}"""
TIME_CLICK = """async toggle => {
    const start = performance.now();
    let changed = start;
    const watcher = new MutationObserver(() => { changed = performance.now(); });
    watcher.observe(document.body, {attributes: true, childList: true, subtree: true});
    toggle.click();
    while (performance.now() - changed < 300 && changed - start < 5000) await new Promise(go => setTimeout(go, 50));
    watcher.disconnect();
    return changed - start;
}"""
EMPTY_PAGE = """import streamlit as st
st.title("Empty")
if st.toggle("Reveal the known answer"):
    st.caption("Answer")
"""


def waited(action, until):
    start = time.perf_counter()
    action()
    while not until.is_visible():  # Playwright's own waiting looks only twice a second
        assert time.perf_counter() - start < 90, until
        time.sleep(0.03)
    return time.perf_counter() - start


def first_run(browser, folder):
    """With no compiled code on disk, clicking as soon as the page allows."""
    for button, picture in (("Watch EM find it", "logo"), ("Is there a motif?", "report-logo")):
        started = time.perf_counter()
        with running_server(folder, NUMBA_CACHE_DIR=str(folder / f"cold-{picture}")) as server:
            user = Visitor(browser, server.url).open("")
            user.button(button).wait_for()
            page = time.perf_counter() - started
            logo = waited(user.button(button).click, user.page.locator(f".st-key-picture-{picture} svg"))
            print(f'First run: the first page {page:.1f} s after the command, a logo {logo:.1f} s after "{button}"')
            user.page.context.close()


def features(user, path):
    text, page = user.page.get_by_text, user.page
    user.open("em?speed=inf&report=save").go("Sequences").tab("Upload")
    times = {
        "reading": waited(lambda: page.locator("input[type=file]").set_input_files(path), text("of 200 letters").first)
    }
    verdict = text("Reverse complement")
    times["auto"] = waited(page.get_by_test_id("stSidebarNav").get_by_text("Quick check").click, verdict)
    times["JASPAR"] = waited(
        page.get_by_role("tab", name="Looks like").click, page.get_by_role("tabpanel").locator("svg[role=img]").first
    )
    times["scan"] = waited(
        page.get_by_role("tab", name="Scan").click,
        page.get_by_role("tabpanel").locator("svg[role=img][aria-label^=Map]").first,
    )
    user.go("EM")
    for name, label in {"oops": "OOPS", "oops2": "OOPS_2", "oops3": "OOPS_3", "zoops": "ZOOPS", "tcm": "TCM"}.items():
        user.choose(label).sees("step 0")
        times[name] = waited(user.button("Play").click, text("best motif in each of"))
    for name, label in {
        "logo as SVG": "SVG",
        "logo as PNG": "PNG",
        "HTML report": "HTML report",
        "JSON export": "JSON",
    }.items():
        times[name] = waited(lambda label=label: user.download(label), user.main)
    user.go("GA + topic model").select("Speed", "Full speed")
    for name, label in {"ctm-ga": "CTM GA", "stat-ga": "Statistical GA"}.items():
        user.choose(label).sees("step 0")
        times[name] = waited(user.button("Play").click, verdict)
    user.go("State machine")
    times["EDSM"] = waited(user.button("Skip to the finished").click, user.button("Replay"))
    page.context.close()
    return times


def frames(user):
    user.open("em?example=planted&plant.share=0.0&plant.length=300&width=6&restarts=10&tolerance=1e-9").click("Play")
    rate, blank = user.page.evaluate(WATCH_FRAMES, 8)
    print(f"\nLive EM: {rate:.1f} frames a second, with {blank} of the browser's frames missing a picture")
    user.page.context.close()


def click_milliseconds(user):
    toggle = user.page.get_by_test_id("stCheckbox").filter(has_text="Reveal the known answer").locator("input")
    times = [toggle.evaluate(TIME_CLICK) for _ in range(12)]
    user.page.context.close()
    return np.median(times)


def idle_clicks(browser, server, folder):
    """From a click on a toggle to the last change on the page, beside a page that holds nothing else."""
    (folder / "empty.py").write_text(EMPTY_PAGE)
    quiet = ("--server.address=127.0.0.1", "--browser.gatherUsageStats=false")
    (elsewhere := folder / "empty").mkdir()
    with running_server(
        elsewhere, (sys.executable, "-m", "streamlit", "run", folder / "empty.py", *quiet, "--server.port")
    ) as empty:
        floor = click_milliseconds(Visitor(browser, empty.url).open(""))
    print(f"A click on an empty Streamlit page: {floor:.0f} ms")
    for address in ("", "quick_check", "em?step=999", "topics", "machine", "compare?example=tatata", "lessons"):
        user = Visitor(browser, server.url).open(address)
        user.page.wait_for_timeout(3000)
        ours = click_milliseconds(user)
        print(f"A click on /{address}: {ours:.0f} ms, {ours / floor:.1f} times that", flush=True)
