"""Key press to next frame for every live figure, beside `interact`, in one JupyterLab run."""

import statistics
import sys
import tempfile
import time
import timeit
from pathlib import Path

from playwright.sync_api import sync_playwright

sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "support"))
import real_jupyter
from catalogue import MAKERS
from chromium import launch_chromium

PRESSES = 14
SLIDERS, RADIOS = "input[type=range], .noUi-handle", "input[type=radio]:checked"
SETUP = """import importlib, ipywidgets, matplotlib.pyplot as plt, numpy as np, islands_glm as ig
island = ig.simulate_island(seed=536)
x, y = island.hormone_level_change, island.number_of_predation_events
grid, many = np.linspace(-200, 200, 100), np.linspace(-200, 200, 10_000)
noise = np.random.default_rng(0).normal(size=many.size)
from scipy import stats
k, X = np.arange(40), np.column_stack([np.ones(many.size), many])"""
# The peer draws chapter 2's figure: the same data and curve, on two scales.
INTERACT = """@ipywidgets.interact(b0=(0.0, 2.5, 0.01))
def draw(b0=1.0):
    _, (left, right) = plt.subplots(1, 2, figsize=(7.2, 3))
    left.scatter(x[y > 0], np.log(y[y > 0]))
    left.plot(grid, b0 + 0.009 * grid)
    right.scatter(x, y)
    right.plot(grid, np.exp(b0 + 0.009 * grid))
    plt.show()"""
OWN_FUNCTIONS = {
    "ig.live, curve of 100": "ig.live(lambda b: np.exp(b * grid), x=grid, b=(0, 0.02))",
    "ig.live, curve of 10,000": "ig.live(lambda b: np.exp(b * many), x=many, b=(0, 0.02))",
    "ig.live, curve over 10,000 points": (
        "ig.live(lambda b: b * many, x=many, points=(many, noise), b=(0, 0.02))"
    ),
    "ig.live, 10,000 moving points": (
        "ig.live(lambda b: b * many + noise, x=many, kind='points', b=(0, 0.02))"
    ),
    "ig.live, scipy.stats pmf of 40": (
        "ig.live(lambda n, p: stats.nbinom.pmf(k, n, p), kind='bars', n=(1, 9), p=(0.2, 1))"
    ),
    "ig.live, X @ [a, b] of 10,000": (
        "ig.live(lambda a, b: np.exp(X @ [a, b]), x=many, a=(0, 2), b=(0, 0.02))"
    ),
}
SET_LAST_CELL = """code => {
    jupyterapp.shell.currentWidget.content.widgets.at(-1).model.sharedModel.setSource(code);
}"""
# The clock runs from the key event until the frame after the new drawing has been handed over.
STOPWATCH = """(output, isPicture) => {
    window.lap = new Promise(done => addEventListener("keydown", ({ timeStamp }) => {
        const stop = () => requestAnimationFrame(() => {
            const { port1, port2 } = new MessageChannel();
            port1.onmessage = () => done(performance.now() - timeStamp);
            port2.postMessage(0);
        });
        setTimeout(() => done(null), 2000);  // a step that changes no mark is not timed
        const old = output.querySelector("img");
        const watcher = new MutationObserver(() => {
            const picture = output.querySelector("img");
            if (isPicture && (!picture || picture === old)) return;
            watcher.disconnect();
            stop();
        });
        watcher.observe(output, { subtree: true, childList: true, attributeFilter: ["d"] });
    }, { once: true, capture: true }));
}"""


def slowest_control(page, output, kind=SLIDERS, presses=PRESSES, is_picture=False):
    """The median wait in milliseconds for the slowest control of a kind; 0 if there is none."""
    controls = output.locator(kind)
    output.locator("img" if is_picture else ".ig-controls").wait_for()
    output.scroll_into_view_if_needed()
    medians = []
    for place in range(controls.count()):
        control = controls.nth(place)
        at_top = control.evaluate("input => input.type === 'range' && input.value === input.max")
        keys = ["ArrowLeft", "ArrowRight"] if at_top else ["ArrowRight", "ArrowLeft"]
        control.focus()
        page.wait_for_timeout(500)  # for scrolling and Jupyter's own response to the focus
        waits = []
        for press in range(presses + 2):
            page.wait_for_timeout(60)
            output.evaluate(STOPWATCH, is_picture)
            page.keyboard.press(keys[press % 2])
            waits.append(page.evaluate("lap"))
        medians.append(statistics.median(list(filter(None, waits[2:])) or [0]))
    return max(medians, default=0)


def time_set_up():
    """Print how long each call of `ig.live` takes to return, its checks included."""
    names = {}
    exec(SETUP, names)
    print("\n| Figure | Set-up (ms of CPU) |\n|---|--:|")
    for name, code in OWN_FUNCTIONS.items():
        times = timeit.repeat(code, timer=time.process_time, number=1, repeat=5, globals=names)
        print(f"| {name} | {1000 * statistics.median(times):.0f} |")


def main():
    wanted = sys.argv[1:]
    call = "importlib.import_module('islands_glm.figures.{}').{}()".format
    cells = {name: call(*name.split(".")) for name in MAKERS} | OWN_FUNCTIONS
    cells = {n: code for n, code in cells.items() if not wanted or any(w in n for w in wanted)}
    with (
        tempfile.TemporaryDirectory() as home,
        real_jupyter.running(Path(home)) as jupyter,
        sync_playwright() as playwright,
    ):
        browser = launch_chromium(playwright)
        page = browser.new_page(viewport={"width": 1280, "height": 900})
        throttle = page.context.new_cdp_session(page)
        jupyter.open(page, "sliders.ipynb", [SETUP, INTERACT, ""])
        jupyter.run(page, 0)
        peer = slowest_control(page, jupyter.run(page, 1), is_picture=True)
        print("| Figure | Slider (ms) | Times faster | Radio button (ms) | CPU ÷ 4 (ms) |")
        print(f"|---|--:|--:|--:|--:|\n| `interact` with matplotlib | {peer:.0f} | 1 | | |")
        rows = []
        for name, code in cells.items():
            page.evaluate(SET_LAST_CELL, code)
            output = jupyter.run(page, 2)
            slider, radio = (slowest_control(page, output, kind) for kind in (SLIDERS, RADIOS))
            throttle.send("Emulation.setCPUThrottlingRate", {"rate": 4})
            slowed = slowest_control(page, output, SLIDERS if slider else RADIOS, presses=4)
            throttle.send("Emulation.setCPUThrottlingRate", {"rate": 1})
            sliding = f"{slider:.1f} | {peer / slider:.0f}" if slider else "|"
            switching = f"{radio:.1f}" if radio else ""
            print(f"| {name} | {sliding} | {switching} | {slowed:.0f} |", flush=True)
            rows.append((slider, radio, slowed))
        for name, summary in [("Typical", statistics.median), ("Worst", max)]:
            slider, radio, slowed = (
                summary([*filter(None, ms)] or [0]) for ms in zip(*rows, strict=True)
            )
            ratio = peer / slider if slider else 0
            print(f"| {name} | {slider:.1f} | {ratio:.0f} | {radio:.1f} | {slowed:.0f} |")


if __name__ == "__main__":
    main()
    time_set_up()
