"""Formats 1 and 2 held each dismissed suggestion as the English sentence that the page showed."""

import re

from rldm.model.bank import ItemBank, Tag


def tag_from_sentence(sentence: str, bank: ItemBank) -> Tag | None:
    """The wording is that of those formats, and must not follow words/.

    None for a level that the bank's scale no longer has, as no suggestion could be that one.
    """
    level = "|".join(map(re.escape, bank.scale.names[1:]))
    forms = (
        "does not need (?P<concept>.+)",
        f"also needs (?P<concept>.+) at (?P<level>{level})",
        f"needs (?P<concept>.+) at (?P<level>{level}), not .+",
        "also needs (?P<concept>.+)",
    )
    for form in forms:
        if found := re.fullmatch(f"(?P<item>.+?): {form}", sentence, re.DOTALL):
            name = found.groupdict().get("level")
            needed = bank.scale.names.index(name) if name else int(form is not forms[0])
            return Tag(found["item"], found["concept"], needed)
    return None
