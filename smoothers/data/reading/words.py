"""Small pieces of the reader's sentences."""


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def quote(text: object) -> str:
    text = " ".join(str(text).split())
    return f"“{text if len(text) <= 60 else text[:59] + '…'}”"


def figure(value: float) -> str:
    return f"{value:.10g}".replace("-", "−")
