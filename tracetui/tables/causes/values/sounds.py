"""Whether a word in Cyrillic letters is how somebody would say one in Latin letters: «айфон» and `iPhone`."""

import re
from functools import lru_cache

import regex
from anyascii import anyascii

# What a spelling may sound like in English, French, German, Italian or pinyin, or stand for in a transliteration.
# The longest spelling that fits is taken, and an empty sound means that it may be silent.
_SOUNDS = {
    **{
        "shch": "sh",
        "sch": "sh|sk",
        "tch": "ch",
        "ch": "ch|sh|k|h",
        "sh": "sh",
        "tion": "shn|shen|tsion",
        "zh": "j|ch",
        "kh": "h",
        "ck": "k",
    },
    **{"ph": "f", "th": "t|s|z|f", "gh": "g|f|", "qu": "kv|ku|k", "ts": "ts", "tz": "ts", "gn": "gn|n", "wh": "v|u"},
    **{"eau": "o", "eu": "e|eu|ev|o|io|oi", "eo": "o|eo|io", "au": "au|o|av", "ou": "u|au|ou|o|a", "oo": "u|o|a"},
    **{"ee": "i|e", "ea": "i|e|ea|ia", "ai": "ai|ei|e", "ay": "ai|ei|e", "ey": "ei|i|e", "ie": "i|ie|ai|e"},
    **{"ew": "iu|ev|u", "ow": "ou|au|ov|o", "oa": "ou|oa|o", "ue": "u|iu|ue", "yu": "iu|u|e|io", "ye": "e|ie|ai"},
    **{"a": "a|e|ei|o|ia", "e": "e|i|io", "i": "i|ai", "o": "o|a|ou", "u": "u|a|iu|v", "y": "i|ai"},
    **{"c": "k|s|ts|ch", "g": "g|j|dj", "h": "h|g|", "j": "j|dj|i|h", "q": "k|ts|ch", "s": "s|z", "v": "v|f"},
    **{"w": "v|u", "x": "ks|kz|s|z|h|sh", "z": "z|ts|s|dz"},
}
_SPELLING = re.compile("|".join(sorted(_SOUNDS, key=len, reverse=True)) + "|.")
_SILENT_ENDING = re.compile(r"(?<=...)(?:e|es|(?<=[aeiou])l?[tdx])$")
_LETTER_NAMES = (
    "ei|a bi|be si|tse di|de i|e ef dji|ge eich|ash|ha ai|i djei|dji kei|ka el em en o|ou pi|pe kiu ar|er es ti|te "
    "iu|u vi|ve ve|dabliu iks|eks uai zet|zi"
)
_NAMES = dict(zip("abcdefghijklmnopqrstuvwxyz", _LETTER_NAMES.split(), strict=True))
# After ж, ш, ч, щ and ц a vowel is spelt by rule and not by ear, so there another is a slip: «шына».
_ONE_VOWEL = re.compile(r"[^аеиоуыюя]*(?<![жшчщц])([аеиоуыюя])[^аеиоуыюя]+[аеиоуыюя]*")
_LONGEST_INITIALS = 4
_VOICELESS = str.maketrans("bvgdzjoe", "pfktssai")


def is_latin(word: str) -> bool:
    return word[0] < "\u0400"


def spoken(cyrillic: str) -> str:
    """In plain Latin letters, with one spelling for each sound."""
    latin = anyascii(cyrillic).replace("'", "").replace("shch", "sh").replace("zh", "j").replace("kh", "h")
    return re.sub(r"(.)\1", r"\1", latin.replace("y", "i"))


def sounds_like(latin: str, cyrillic: str) -> bool:
    """Both in lower case."""
    if len(set(latin)) <= 2 and len(latin) != len(cyrillic) and re.search(r"(.)\1", f"{latin} {cyrillic}"):
        return False  # In AAA and XXL each letter counts.
    return _readings(anyascii(latin)).fullmatch(spoken(cyrillic)) is not None


@lru_cache(maxsize=4096)
def _readings(latin: str) -> regex.Pattern[str]:
    word = re.sub(r"([^aeiou])\1", r"\1", latin)
    ending = _SILENT_ENDING.search(word)
    silent_from = ending.start() if ending else len(word)
    parts = []
    for spelling in _SPELLING.finditer(word):
        sounds = _SOUNDS.get(spelling[0], spelling[0])
        if spelling[0] == "s" and word[spelling.end() : spelling.end() + 1] in ("k", "t", "p"):
            sounds += "|sh"
        is_mute = spelling.start() >= silent_from or (spelling[0] == "e" and len(word) > 5 and spelling.start() > 2)
        # `spoken` writes two like sounds in a row as one.
        parts.append(f"(?:{sounds}|(?<={sounds.strip('|')})){'?' * is_mute}")
    reading = f"(?:{''.join(parts)}){'{e<=1}' * (len(word) >= 7)}"
    if len(latin) <= _LONGEST_INITIALS:
        reading += "|" + "".join(f"(?:{_NAMES.get(letter, letter)})" for letter in latin)
    return regex.compile(reading)


def by_ear(cyrillic: str) -> str:
    """What is left of a word when unstressed vowels and voiced endings are spelt as they are heard."""
    return re.sub(r"(.)\1", r"\1", spoken(cyrillic).translate(_VOICELESS).replace("ts", "s"))


def has_other_vowel(a: str, b: str) -> bool:
    """«палка» and «полка», «мышка» and «мишка»: where a root has one vowel, that vowel tells the words apart."""
    ours, theirs = (_ONE_VOWEL.fullmatch(word.replace("ё", "е").replace("э", "е")) for word in (a, b))
    return bool(ours and theirs and ours[1] != theirs[1])
