"""The page without a browser: it sends changes to the callback and keeps what comes back."""

import base64
import io
import json
from urllib.parse import parse_qs

import numpy as np

from callbacks.opening import opened, scene_of
from callbacks.respond import respond
from callbacks.server.uploads import token_of
from layouts.state.keys import State


def words_in(component):
    if isinstance(component, dict):
        return words_in(component["props"].get("children"))
    return " ".join(map(words_in, component)) if isinstance(component, list) else component or ""


def values(packed):
    return np.frombuffer(base64.b64decode(packed["bdata"]))


class Visitor:
    def __init__(self, supply):
        self.supply, self.token, self.link = supply, "", ""
        self.parts, self.digests = {}, {}

    def change(self, **changes):
        return self.send(list(map(list, changes.items())))

    def send(self, changes):
        request = {
            "link": self.link,
            "changes": changes,
            "token": self.token,
            "shown": self.digests,
        }
        self.reply = respond(request, self.supply)
        self.link, self.message = self.reply["link"], self.reply["message"]
        self.fresh = json.loads(self.reply["parts"])
        self.parts |= self.fresh
        self.digests |= self.reply["digests"]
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
    def readout(self):
        return words_in(self.parts["readout"])

    def control(self, key):
        shown = self.parts[f"control.{key}"]
        return shown and shown["props"]["value"]

    def trace(self, name, slot="fit-plot"):
        (trace,) = [one for one in self.parts[f"{slot}.data"] if one.get("name") == name]
        return trace
