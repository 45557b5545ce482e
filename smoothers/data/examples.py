"""Real data sets that ship with the project. examples/README.md gives their sources."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

FOLDER = Path(__file__).with_name("examples")
R_LICENCE = "Part of R (GPL-2 | GPL-3)"


@dataclass(frozen=True)
class Example:
    """A built-in data set.

    Attributes
    ----------
    file, title, description, credit, licence : str
        What it is, and whose.
    x, y : str
        Its column names, which serve as axis labels.
    truth : str, optional
        The key in `TRUTHS` of the curve that it was simulated from.
    family : str, optional
        "binomial" or "poisson", if y is no measurement.
    """

    file: str
    title: str
    x: str
    y: str
    description: str
    credit: str
    licence: str
    truth: str | None = None
    family: str | None = None

    def frame(self) -> pd.DataFrame:
        """Its rows."""
        return pd.read_csv(FOLDER / self.file)


EXAMPLES: dict[str, Example] = {
    "mcycle": Example(
        file="mcycle.csv",
        title="Motorcycle crash",
        x="Time after impact (ms)",
        y="Head acceleration (g)",
        description="A crash-helmet test: quiet at first, then a sharp dip and much more noise.",
        credit="Silverman (1985), via R's MASS",
        licence="GPL-2 | GPL-3",
    ),
    "faithful": Example(
        file="faithful.csv",
        title="Old Faithful geyser",
        x="Eruption length (min)",
        y="Wait until the next eruption (min)",
        description="Short and long eruptions form two clusters, with little data between them.",
        credit="Härdle (1991), via R's datasets",
        licence=R_LICENCE,
    ),
    "nile": Example(
        file="nile.csv",
        title="Flow of the Nile",
        x="Year",
        y="Annual flow (10⁸ m³)",
        description="The river at Aswan from 1871 to 1970, with an apparent step down near 1898.",
        credit="Durbin and Koopman (2001), via R's datasets",
        licence=R_LICENCE,
    ),
    "co2": Example(
        file="co2.csv",
        title="CO₂ at Mauna Loa",
        x="Year",
        y="CO₂ (ppm)",
        description="Monthly values from 1959 to 1997: a yearly cycle on top of a steady rise.",
        credit="Keeling and Whorf, Scripps Institution of Oceanography, via R's datasets",
        licence=R_LICENCE,
    ),
    "exa": Example(
        file="exa.csv",
        title="Härdle's example A",
        x="x",
        y="y",
        description="A textbook sample from sin³(2πx³): flat at first, then bending sharply.",
        credit="Härdle (1991), via R's faraway",
        licence="GPL",
        truth="bumps",
    ),
    "cars": Example(
        file="cars.csv",
        title="Stopping distances",
        x="Speed (mph)",
        y="Stopping distance (ft)",
        description="Fifty cars of the 1920s: a small sample with many tied speeds.",
        credit="Ezekiel (1930), via R's datasets",
        licence=R_LICENCE,
    ),
    "pima": Example(
        file="pima.csv",
        title="Diabetes and glucose",
        x="Plasma glucose",
        y="Diabetes",
        description="A yes/no outcome: 532 women of Pima heritage, tested near Phoenix, Arizona.",
        credit="Smith and others (1988), via R's MASS",
        licence="GPL-2 | GPL-3",
        family="binomial",
    ),
    "discoveries": Example(
        file="discoveries.csv",
        title="Great discoveries",
        x="Year",
        y="Inventions and discoveries",
        description="Counts: the great inventions and discoveries of each year from 1860 to 1959.",
        credit="The World Almanac (1975), via R's datasets",
        licence=R_LICENCE,
        family="poisson",
    ),
    "chicks": Example(
        file="chicks.csv",
        title="Growing chicks",
        x="Age (days)",
        y="Weight (g)",
        description="Repeated measures: 50 chicks on four diets, each weighed up to twelve times.",
        credit="Crowder and Hand (1990), via R's datasets",
        licence=R_LICENCE,
    ),
}
