"""The settings that the methods declare, as keys of a link."""

from collections.abc import Iterable

from layouts.state.parsers import Key, Parser, flag, number, one_of
from smoothers import METHODS, Menu, Number, Setting


def key_of(setting: Setting) -> str:
    return setting.key or setting.field


def check_free_of_settings(names: Iterable[str]) -> None:
    """Refuse to start if a method's setting has a name that means something else on the page."""
    for name in names:
        if name in SETTINGS:
            raise ValueError(
                f"The page already has a “{name}”. Give the setting “{SETTINGS[name].label}” "
                "another `key`."
            )


def _declared() -> dict[str, Setting]:
    found: dict[str, Setting] = {}
    for method in METHODS.values():
        for setting in method.settings:
            # Each takes its latest place, which keeps every method's own order.
            if found.pop(key_of(setting), setting) != setting:
                raise ValueError(
                    f"{method.__name__} and another method give “{key_of(setting)}” different "
                    "meanings. Share one declaration, or give one of them another `key`."
                )
            found[key_of(setting)] = setting
    return found


def _parser(setting: Setting) -> Parser:
    if isinstance(setting, Menu):
        choices = {str(choice): choice for choice in setting.choices}
        return lambda given: choices[one_of(choices)(given.removesuffix(".0"))]
    if isinstance(setting, Number):
        return number(setting.low, setting.high, setting.whole)
    return flag


def _key(setting: Setting) -> Key:
    """Left out of a link, it takes each method's own default."""
    defaults = {getattr(method, setting.field) for method in _methods_with(setting)}
    return Key(defaults.pop() if len(defaults) == 1 else None, _parser(setting))


def _methods_with(setting: Setting) -> list[type]:
    return [method for method in METHODS.values() if setting in method.settings]


SETTINGS = _declared()
SETTING_KEYS = {name: _key(setting) for name, setting in SETTINGS.items()}
# Those that only one method has, and the numbers, which suit one sample and not the next.
OF_ONE_METHOD = tuple(name for name, one in SETTINGS.items() if len(_methods_with(one)) == 1)
SIZED_TO_THE_DATA = tuple(name for name, one in SETTINGS.items() if isinstance(one, Number))
