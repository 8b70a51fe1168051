"""Short labels for an axis."""

from collections.abc import Sequence

from rldm.model.text import repeated

WIDEST = 18


def told_apart(names: Sequence[str]) -> list[str]:
    """Long names that start alike show their ends, or failing that their place too."""
    short = [name if len(name) <= WIDEST else f"{name[: WIDEST - 1]}…" for name in names]
    alike = set(repeated(short))
    pairs = zip(names, short, strict=True)
    short = [f"…{name[1 - WIDEST :]}" if own in alike else own for name, own in pairs]
    alike = set(repeated(short))
    return [f"{at}. {own}" if own in alike else own for at, own in enumerate(short, 1)]
