"""Which codes name a language, a script or a country."""

import re
from functools import lru_cache

_TAG = re.compile(r"([a-z]{2})(?:-([a-z]{4}))?(?:-([a-z]{2}|[0-9]{3}))?")
# Search engines take only the codes that ISO has assigned. langcodes follows BCP 47, which also
# takes these codes, which ISO has withdrawn, only reserves, or leaves to private use.
_UNASSIGNED = re.compile(
    r"bh|in|iw|ji|jw|mo|sh|q[a-t][a-z]|mis|mul|und|zxx"
    r"|Qa[ab][a-z]"
    r"|AA|Q[M-Z]|X[A-Z]|ZZ|AC|CP|CQ|DG|EA|EU|EZ|IC|TA|UN|AN|BU|CS|DD|FX|NT|SU|TP|YD|YU|ZR|[0-9]+"
)
_RIGHT_TO_LEFT = ("Adlm", "Arab", "Hebr", "Nkoo", "Rohg", "Syrc", "Thaa")


def spelled(value: object) -> str:
    """A tag in lower case with hyphens: `pt_BR` gives `pt-br`."""
    return str(value).strip().lower().replace("_", "-")


def is_language(code: str) -> bool:
    """Whether ISO 639 assigns this lower-case code of two or three letters."""
    return re.fullmatch(r"[a-z]{2,3}", code) is not None and _is_assigned("language", code)


def standard_tag(text: str) -> str | None:
    """The standard spelling of a language with an optional script and country, such as `pt-BR`.

    None unless ISO 639-1, ISO 15924 and ISO 3166-1 assign its parts.
    """
    parts = _parts(text)
    is_assigned = parts and all(_is_assigned(*part) for part in parts.items())
    return "-".join(parts.values()) if is_assigned else None


def is_language_folder(name: str) -> bool:
    """Whether a folder is named for a language. Any region will do, as in `en-uk` or `es-419`."""
    parts = _parts(name)
    parts.pop("territory", None)
    return bool(parts) and all(_is_assigned(*part) for part in parts.items())


@lru_cache(maxsize=1024)
def is_right_to_left(tag: str) -> bool:
    """Whether the script that a tag names, or else its language's usual one, runs right to left."""
    from langcodes import Language

    try:
        return Language.get(tag).maximize().script in _RIGHT_TO_LEFT
    except ValueError:
        return False


def _parts(text: str) -> dict[str, str]:
    match = _TAG.fullmatch(spelled(text))
    language, script, region = match.groups("") if match else ("", "", "")
    parts = {"language": language, "script": script.title(), "territory": region.upper()}
    return {kind: code for kind, code in parts.items() if code}


@lru_cache(maxsize=1024)
def _is_assigned(kind: str, code: str) -> bool:
    from langcodes import Language

    tag = code if kind == "language" else f"und-{code}"
    # Normalising would accept `UK` as `GB`, so it is done only to read `eng` and the like as `en`.
    is_synonym = kind == "language" and len(code) == 3
    return not _UNASSIGNED.fullmatch(code) and Language.get(tag, normalize=is_synonym).is_valid()
