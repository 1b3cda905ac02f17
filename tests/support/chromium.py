"""The chromium on PATH, without the work that only a visible window needs."""

import re
import shutil

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
# Each new window would load these pop-ups of the address bar, which takes as long as loading our page.
UNSEEN_FEATURES = "WebUIOmniboxPopup,WebUIOmniboxAimPopup"


def quick_arguments(playwright):
    """Only the last --disable-features counts, so ours has to repeat Playwright's own."""
    with playwright.chromium.launch(executable_path=CHROMIUM) as browser:
        command = browser.new_browser_cdp_session().send("SystemInfo.getInfo")["commandLine"]
    usual = re.findall(r"--disable-features=\S+", command)[-1]
    return [f"{usual},{UNSEEN_FEATURES}"]
