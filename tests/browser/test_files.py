import re

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from benchmarks.driving import SERVE, serving

OPENING = {"data": "upload", "family": "auto", "method": "adaptive", "explain": "0"}
HOSTILE = '<span style="background:url(http://127.0.0.1:9/x)">%{y}</span> $a$'


@pytest.fixture
def table(tmp_path):
    days = pd.date_range("2021-03-13", periods=200)
    frame = pd.DataFrame(
        {"day": days.strftime("%d/%m/%Y"), HOSTILE: np.sin(np.arange(200) / 20).round(3)}
    )
    frame["wind"] = np.arange(200) * 7 % 11
    path = tmp_path / "weather.csv"
    path.write_text("Weather at the station\n\n" + frame.to_csv(index=False, sep=";", decimal=","))
    return path


def test_a_file_opens_as_text_and_survives_a_reload(new_tab, table):
    tab = new_tab(timezone_id="Pacific/Auckland").open().upload(table)
    assert tab.page.text_content("#fit-plot .ytitle") == HOSTILE
    tab.page.mouse.move(*tab.pixel("2021-04-02", 0.841))
    hover = tab.page.locator("#fit-plot .hovertext").text_content()
    assert all(words in hover for words in ("Row 21", "2021-04-02", f"{HOSTILE}: 0.841"))
    before = tab.choose("y", "wind").type("typed", "14 days").curve()
    opening = {"data": "upload", "family": "auto", "explain": "0"}
    assert tab.keys == opening | {"y": "wind", "widen": "1", "smooth": "14"}
    tab.page.reload()
    assert tab.settled().curve() == before
    assert "200 rows, 200 in the fit" in tab.click("Table").text("#readout")


def test_drop_and_paste(tab):
    send = """([kind, text]) => {
        const data = new DataTransfer();
        if (kind === "drop") data.items.add(new File([text], "dropped.csv"));
        else data.setData("text/plain", text);
        const event = kind === "drop"
            ? new DragEvent(kind, { dataTransfer: data, bubbles: true })
            : new ClipboardEvent(kind, { clipboardData: data, bubbles: true });
        document.body.dispatchEvent(event);
    }"""
    rows = "\n".join(f"{i * i},{i % 5}" for i in range(30))
    tab.open().page.evaluate(send, ["drop", f"dose,effect\n{rows}"])
    assert tab.settled().text("#data") == "dropped.csv"
    tab.page.evaluate(send, ["paste", f"age,height\n{rows}".replace(",", "\t")])
    assert tab.settled().text("#y") == "height"


def test_a_file_that_is_no_table_leaves_the_data_alone(tab, table, tmp_path):
    before = tab.open().upload(table).curve()
    Image.new("RGB", (9, 9)).save(picture := tmp_path / "picture.png")
    assert tab.upload(picture).text("#message")
    assert (tab.text("#data"), tab.curve()) == ("weather.csv", before)
    tab.expect_failed_requests()


def test_data_is_private_until_shared_and_gone_once_removed(new_tab, table):
    owner, other = new_tab().open().upload(table), new_tab()
    assert owner.keys == OPENING
    assert "Open the file again" in other.open("data=upload").text("#message")
    assert "Anyone who has this link" in owner.from_menu("Share", "Share with this data…").text(
        "dialog"
    )
    other.page.goto("about:blank")
    other.page.goto(owner.click("Make the link").text("#link"))
    assert other.settled().curve() == owner.curve()
    assert other.keys == OPENING
    assert not other.page.get_by_role("button", name="Remove").is_visible()
    assert owner.click("Close").click("Remove").keys == {"data": "sine"}
    assert "Open the file again" in other.click("Boundary").text("#message")


def test_exports(tab, table):
    tab.open().upload(table)
    svg = tab.download("Figure as SVG").read_text("utf-8")
    assert "confidence band" in svg
    assert "Local fit" not in svg
    assert not re.search("<span|<a ", svg)
    assert Image.open(tab.download("Figure as PNG")).size == (2700, 1680)
    assert pd.read_csv(tab.download("Curve and band as CSV"))["day"][0].startswith("2021-03-13")
    assert len(pd.read_csv(tab.download("Rows with fitted values as CSV"))) == 200
    assert repr(HOSTILE) in tab.from_menu("Export", "Show code").text("#code-python")


def test_a_file_on_the_command_line(new_tab, table):
    with serving((*SERVE, "0", str(table))) as (address, _):
        assert new_tab(address).open().text("#data") == "weather.csv"


def test_a_skewed_file_opens_on_one_plot_with_logs_and_the_workings_a_click_away(tab, tmp_path):
    path = tmp_path / "animals.csv"
    rows = (f"{1.2**i},{1.18**i * (1 + i % 3 / 10)}\n" for i in range(60))
    path.write_text("body,brain\n" + "".join(rows))
    tab.open().upload(path)
    assert tab.page.locator(".panel:visible").count() == 1
    assert "rises to" in tab.text("#readout")
    keys = tab.click("Use log scales").keys
    assert (keys["logx"], keys["logy"]) == ("1", "1")
    tab.click("Show how the curve is made", "checkbox")
    assert tab.page.locator(".panel:visible").count() == 3


def test_a_columns_type_is_set_in_the_table_and_kept_in_the_link(tab, tmp_path):
    (tmp_path / "runs.csv").write_text(
        "epoch,loss,n\n" + "".join(f"{i}0000,{1 / i},{i}\n" for i in range(1, 8))
    )
    tab.open().upload(tmp_path / "runs.csv").click("Table")
    menu = tab.page.get_by_label("Type of epoch")
    menu.select_option(label="date")
    assert (tab.settled().keys["type"], "1927-05-18" in tab.text("#readout")) == (
        "epoch:date",
        True,
    )
    tab.page.get_by_label("Type of loss").select_option(label="text")
    assert tab.settled().text("#y") == "n"
    assert menu.evaluate("(menu) => menu.selectedOptions[0].text") == "date"


def test_the_file_that_the_code_names_can_be_downloaded(tab, tmp_path):
    (tmp_path / "cells.tsv").write_text(text := "a\tb\n1\t2\n2\t5\n4\t3\n")
    tab.open().upload(tmp_path / "cells.tsv").from_menu("Export", "Show code")
    with tab.page.expect_download() as download:
        tab.click("Download cells.tsv")
    assert download.value.path().read_text() == text
