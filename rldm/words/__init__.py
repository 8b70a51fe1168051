"""Every sentence of the reports, in one place so that it can be translated.

`sentences.toml` holds the sentences and `scales.toml` the names and guides of the levels.
`locales/` translates those that a learner's report uses.
"""

import datetime
import tomllib
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import Any

from rldm.words.languages import ENGLISH, spoken


@cache
def book(name: str) -> dict[str, Any]:
    return tomllib.loads(files(__name__).joinpath(f"{name}.toml").read_text(encoding="utf-8"))


def say(key: str, /, **fields: object) -> str:
    """The sentence `section.name`. A pair of sentences is chosen by `count`: one, or many."""
    section, name = key.split(".")
    sentence, catalogue = book("sentences")[section][name], spoken().catalogue
    if isinstance(sentence, str):
        return catalogue.gettext(sentence).format(**fields)
    return catalogue.ngettext(sentence[0], sentence[1], int(str(fields["count"]))).format(**fields)


def labels() -> dict[str, str]:
    """The headings and keys that the templates of a learner's report print."""
    names = (
        "comment guide_title key_judged key_level key_range key_untested over_time over_time_key "
        "priorities radar marks"
    )
    return {name: say(f"report.{name}") for name in names.split()}


def listed(things: Sequence[str], most: int = 8) -> str:
    """Things in running text: "a, b and c", or "a, b and 5 more"."""
    if len(things) > most:
        things = [*things[: most - 1], say("list.more", count=len(things) - most + 1)]
    if len(things) < 2:
        return "".join(things)
    return say("list.last", first=say("list.comma").join(things[:-1]), last=things[-1])


def counted(count: int, thing: str) -> str:
    """A number with its noun: "1 learner", "2,000 learners"."""
    return say(f"count.{thing}", count=count)


def day(date: datetime.date, form: str = "long") -> str:
    """A date that cannot be misread: "7 September 2026", or "7 Sep" in the "short" form."""
    if (code := spoken().code) != ENGLISH:
        from babel.dates import format_date, format_skeleton

        if form == "long":
            return format_date(date, "long", code)
        return format_skeleton(
            "MMMd", datetime.datetime.combine(date, datetime.time()), locale=code
        )
    month = book("sentences")["date"][f"{form}_months"].split()[date.month - 1]
    return say(f"date.{form}", day=date.day, month=month, year=date.year)
