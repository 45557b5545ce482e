"""The page without a browser: it sends changes to the callback and keeps what comes back."""

import base64
import io
import json
from urllib.parse import parse_qs

import numpy as np

from callbacks.opening import opened
from callbacks.protocol import Box, Change, Request
from callbacks.respond import respond
from callbacks.server.uploads import token_of
from layouts.panels.views import part_of, scene_of
from layouts.state.keys import State


def words_in(component):
    if isinstance(component, dict):
        return words_in(component["props"].get("children"))
    return " ".join(map(words_in, component)) if isinstance(component, list) else component or ""


def values(packed):
    return np.frombuffer(base64.b64decode(packed["bdata"]))


def box(*corners):
    return Box(*corners)._asdict()


class Visitor:
    def __init__(self, supply):
        self.supply, self.token, self.link = supply, "", ""
        self.fragments, self.digests = {}, {}

    def change(self, **changes):
        return self.send(changes.items())

    def send(self, changes):
        changes = [Change(*change) for change in changes]
        request = Request(link=self.link, changes=changes, token=self.token, shown=self.digests)
        self.reply = respond(request, self.supply)
        self.link, self.message = self.reply.link, self.reply.message
        self.fresh = json.loads(self.reply.fragments)
        self.fragments |= self.fresh
        self.digests |= self.reply.digests
        return self

    def open(self, link):
        return self.change(open=link)

    def upload(self, text, name="data.csv", replaces_lost=False):
        body = text.encode()
        self.secret = self.supply.uploads.save(name, io.BytesIO(body), len(body))
        self.token = token_of(self.secret)
        return self.change(upload=replaces_lost)

    @property
    def keys(self):
        return {key: given[-1] for key, given in parse_qs(self.link).items()}

    @property
    def scene(self):
        return scene_of(opened(self.link, State(), State())[0], self.supply.for_browser(self.token))

    @property
    def panels(self):
        return [heading["name"] for heading in self.fragments["view"]["panels"]]

    def panel(self, fragment, name=None):
        """A fragment of a panel on show; by default, of the first that has one."""
        assert name is None or name in self.panels
        names = [f"panel.{one}.{fragment}" for one in ([name] if name else self.panels)]
        return next(self.fragments[one] for one in names if one in self.fragments)

    def has_drawn_every_panel(self):
        """Those of the state that the link now gives, and not what is left from earlier ones."""
        wanted = [one.name for one in part_of(self.scene.state).panels]
        filled = self.keys.get("show") == "none" or all(
            self.fragments.get(f"panel.{name}.data") or self.fragments.get(f"panel.{name}.content")
            for name in wanted
        )
        return self.panels == wanted and filled

    @property
    def readout(self):
        return words_in(self.panel("content"))

    def control(self, key):
        shown = self.fragments[f"control.{key}"]
        return shown and shown["props"]["value"]

    def trace(self, name, panel=None):
        (trace,) = [one for one in self.panel("data", panel) if one.get("name") == name]
        return trace
