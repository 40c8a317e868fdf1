"""Match the names people type with the names in a table."""

import difflib
import re
import unicodedata
from collections.abc import Sequence

from islands_glm.messages import listing, quote


def name_key(name: str) -> str:
    """What is left of a name once letter case, accents, spaces and underscores are ignored."""
    return re.sub(r"[\s_\u0300-\u036f]+", "", unicodedata.normalize("NFKD", name)).casefold()


def find_name(wanted: str, names: Sequence[str], kind: str = "column") -> int:
    """The position of the one name that `wanted` means. An exact match beats a loose one."""
    places = [i for i, name in enumerate(names) if name == wanted] or [
        i for i, name in enumerate(names) if name_key(name) == name_key(wanted)
    ]
    if len(places) == 1:
        return places[0]
    if places:
        raise ValueError(
            f"{kind.capitalize()}s {listing(i + 1 for i in places)} are each called "
            f"{quote(wanted)}. Give each its own name."
        )
    keys = {name_key(name): name for name in names if name}
    nearest = difflib.get_close_matches(name_key(wanted), keys, n=1) or [
        key for key in keys if name_key(wanted) in key
    ]
    guess = f" Did you mean {quote(keys[nearest[0]])}?" if nearest else ""
    raise ValueError(
        f"There is no {kind} {quote(wanted)}.{guess} "
        f"The {kind}s are {listing(map(quote, keys.values()), 15)}."
    )
