"""E-mail addresses, which are never kept."""

import hashlib
import re

_ADDRESS = re.compile(
    r"[<(\[]?(?:mailto:)?([^\s<>()\[\],;:@]{1,64}@[^\s<>()\[\],;@]+\.[^\s<>()\[\],;@]+)[>)\]]?"
)


def has_address(text: str) -> bool:
    return "@" in text and bool(_ADDRESS.search(text))


def is_key(id_: str) -> bool:
    """Whether it stands for an address, and so means nothing to a reader."""
    return bool(re.fullmatch("k[0-9a-f]{10}", id_))


def split_address(text: str) -> tuple[str, str]:
    """The text without any address, and an id that stands for the first, if there is one."""
    if "@" not in text or not (found := _ADDRESS.search(text)):
        return text, ""
    rest = " ".join(_ADDRESS.sub(" ", text).split()).strip(' ,;:-"')
    return rest, "k" + hashlib.sha256(found[1].lower().encode()).hexdigest()[:10]


def split_addresses(texts: list[str]) -> tuple[list[str], list[str]]:
    if "@" not in "".join(texts):
        return texts, [""] * len(texts)
    rests, keys = zip(*map(split_address, texts), strict=True)
    return list(rests), list(keys)


def as_ids(texts: list[str]) -> list[str]:
    """With each address's own id in its place."""
    return [key or rest for rest, key in zip(*split_addresses(texts), strict=True)]
