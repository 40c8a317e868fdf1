"""The system's own Firefox and WebKit, which Selenium can drive and Playwright cannot."""

import os
import shutil
import subprocess
from contextlib import contextmanager

from selenium import webdriver
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.common.actions.pointer_input import PointerInput
from selenium.webdriver.support.wait import WebDriverWait

PATIENCE_SECONDS = 30
CENTRE = "arguments[0].scrollIntoView({block: 'center', behavior: 'instant'}); return scrollY"


def _program(*names):
    if found := next(filter(None, map(shutil.which, names)), None):
        return found
    raise FileNotFoundError(f"{names[0]} is not on PATH. See docs/building.md.")


@contextmanager
def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = _program("firefox-esr", "firefox")
    options.add_argument("-headless")
    with webdriver.Firefox(options, webdriver.FirefoxService(_program("geckodriver"))) as driver:
        yield driver


@contextmanager
def webkit():
    """WebKitGTK has no headless mode, so it gets a screen of its own."""
    program, command = _program("WebKitWebDriver"), [_program("Xvfb"), "-displayfd", "1"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as screen:
        try:
            display = {"DISPLAY": f":{screen.stdout.readline().strip()}"}
            service = webdriver.WebKitGTKService(program, env=os.environ | display)
            with webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service) as driver:
                yield driver
        finally:
            screen.terminate()


def wait_until(driver, expression, *arguments):
    """Wait for a JavaScript expression to be true, and return its value."""
    return WebDriverWait(driver, PATIENCE_SECONDS, 0.05).until(
        lambda _: driver.execute_script(f"return {expression}", *arguments), expression
    )


def touch(driver, element, *path):
    """Put a finger on the element, move it through offsets (x, y) from the middle, and lift it.

    Firefox sends the page a finger's events but does not pan; WebKitGTK sends a mouse's.
    """
    driver.execute_script(CENTRE, element)
    actions = ActionBuilder(driver, mouse=PointerInput("touch", "finger"), duration=20)
    first, *others = path or [(0, 0)]
    actions.pointer_action.move_to(element, *first).pointer_down()
    for place in others:
        actions.pointer_action.move_to(element, *place)
    actions.pointer_action.pointer_up()
    actions.perform()


def turn_wheel(driver, element, pixels):
    """Scroll with the pointer over the element, and return how far down the page was before."""
    before = driver.execute_script(CENTRE, element)
    actions = ActionBuilder(driver)
    actions.wheel_action.scroll(delta_y=pixels, origin=element)
    actions.perform()
    return before
