"""A browser tab, with the things that a person does in it."""

from urllib.parse import parse_qs

from benchmarks.driving import settle

GRAPH = "document.querySelector(`${panel ? `[data-panel=${panel}]` : '#fit-plot'} .graph`)"


class Tab:
    def __init__(self, browser, address, **options):
        self.address, self.errors, self.requests = address, [], []
        options = {"viewport": {"width": 1366, "height": 768}} | options
        self.page = page = browser.new_context(**options).new_page()
        page.on("request", lambda request: self.requests.append(request.url))
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("console", lambda line: line.type == "error" and self.errors.append(line.text))

    def open(self, link=""):
        self.page.goto(f"{self.address}?{link}")
        return self.settled()

    def settled(self):
        settle(self.page)
        return self

    def expect_failed_requests(self):
        assert self.errors
        expected = (
            "Failed to load resource",
            "Callback failed",
            "Callback error",
            "server did not respond",
        )
        self.errors[:] = [line for line in self.errors if not any(e in line for e in expected)]

    def click(self, name, role="button"):
        self.page.get_by_role(role, name=name, exact=True).click()
        return self.settled()

    def from_menu(self, menu, item):
        self.page.locator("summary", has_text=menu).click()
        return self.click(item)

    def choose(self, control, label):
        self.page.click(f"#{control}")
        self.page.locator(".dash-dropdown-content").get_by_text(label, exact=True).click()
        return self.settled()

    def type(self, control, words):
        self.page.fill(f"#{control}", words)
        self.page.keyboard.press("Enter")
        return self.settled()

    def upload(self, path):
        with self.page.expect_file_chooser() as chooser:
            self.page.get_by_role("button", name="Open a file…").click()
        chooser.value.set_files(path)
        return self.settled()

    def download(self, item):
        with self.page.expect_download() as download:
            self.from_menu("Export", item)
        return download.value.path()

    def text(self, selector):
        return self.page.inner_text(selector)

    @property
    def keys(self):
        self.page.wait_for_function("() => location.search === `?${smoothscope.link}`")
        return {key: given[-1] for key, given in parse_qs(self.page.url.partition("?")[2]).items()}

    def curve(self, name="Fit", panel=None):
        script = f"([panel, name]) => [...{GRAPH}.data.find((trace) => trace.name === name).y]"
        return self.page.evaluate(script, [panel, name])

    def pixel(self, x, y, panel=None):
        script = f"""([panel, x, y]) => {{
            const {{ xaxis, yaxis }} = {GRAPH}._fullLayout;
            const box = {GRAPH}.getBoundingClientRect();
            const [left, top] = [box.left + xaxis._offset, box.top + yaxis._offset];
            return [left + xaxis.d2p(x), top + yaxis.d2p(y)];
        }}"""
        return self.page.evaluate(script, [panel, x, y])

    def drag(self, start, end, panel=None):
        self.page.mouse.move(*self.pixel(*start, panel))
        self.page.mouse.down()
        self.page.mouse.move(*self.pixel(*end, panel), steps=6)
        self.page.mouse.up()
        return self.settled()

    def count_redraws(self, panel):
        script = f"""(panel) => {{
            (window.redraws ??= {{}})[panel] = 0;
            {GRAPH}.on("plotly_react", () => redraws[panel]++);
        }}"""
        self.page.evaluate(script, panel)
