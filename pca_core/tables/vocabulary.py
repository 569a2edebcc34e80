"""What a column's name says about it. Whole words only: "width" and "lipid" are no IDs."""

import re
import unicodedata

_THINGS = (
    "sample|subject|patient|participant|respondent|student|customer|client|user|employee|person"
    "|case|record|row|line|obs|observation|entry|item|product|order|invoice|account|ticket|serial"
    "|plot|site|station|store|animal|specimen|run|trial|batch|lot|roll|passenger|gene|player|movie"
    "|phone|card|reference|ref|seq|sequence|sr|sl|s|id|code|mau"
)
_IDENTIFIER = re.compile(
    r"(.* )?(?<!of )(id|ids|uid|uuid|code|zip|zipcode|postcode|fips|isbn|ean|sku|barcode|ssn"
    r"|identifier|codigo|seqn|geoid|mssv|msv|mshs|sbd|cmnd|cccd|sdt|stt|entrez|pmid)"
    r"( \d| number| no)?"
    rf"|id [a-z]{{3,}}.*|({_THINGS}) ?(id|no|nr|num|number|#)|p?id(no|nr|num|code)|mrn"
    r"|(cust|family|town|school|firm|pt|pat|u?subj|hh|resp|emp|stu|indiv|object)id(no|nr|num)?"
    r"|subj(ect)?|patient|participant|respondent|specimen|station|stn|postal|(tele)?phone"
    r"|so (thu tu|tt|hieu|bao danh)"
    r"|(so )?dien thoai|ma (so|sv|hs|nv|kh|sp|hang|tinh|huyen|xa|mau|can|sinh vien|vung)( .*)?"
    r"|unnamed 0|rownames?|level 0|#"
)
_NUMBERING = re.compile(rf"{_THINGS}|no|n°|nr|num|number|index|idx|i|tt|ma|key|rank|x|v 1|#")
_QUANTITY = re.compile(
    r"\b(age|dose|dosage|size|count|weight|mass|height|width|length|depth|area|volume|price|cost"
    r"|score|temp|temperature|distance|speed|rooms?|bedrooms|floors?|level|conc|concentration|ph"
    r"|amount|quantity|qty|income|salary|experience|duration|pressure|rate|load|years|months|days"
    r"|hours|minutes|direction|wdir|wd|wind|bearing|of|mg|kg|g|ml|cm"
    r"|mm|km|m|tuoi|lieu|tang|gia|diem|phong|luong|dien tich)\b"
)
_CLASS = re.compile(r"class|label|group|cluster|category|species|type|cultivar|nhom|loai|lop")
_OUTCOME = re.compile(r"target|outcome|diagnosis")
_DESIGN = re.compile(r"sample|batch|replicate|rep|block|plot|site|trial|lan lap")
_YEAR = re.compile(r"\b(year|yr|nam|annee|jahr|ano|anno|fy|yy|yyyy)\b")
_MOMENT = re.compile(
    r"\b(date|datetime|time|timestamp|ts|epoch|unix|utc|at$|created|updated|dt|yyyymm\w*"
    r"|ngay|thoi gian|datum|fecha|^(year )?(day|month|period))\b"
)


def folded(text: str) -> str:
    """Lower case without accents, to compare words however they were typed."""
    if text.isascii():
        return text.lower()
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))
    return bare.lower().replace("đ", "d")


def words(name: str) -> str:
    """ "CustomerID" and "customer_id" both become "customer id"."""
    parted = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Za-z])(?=\d)", " ", name.replace("pH", "ph"))
    return " ".join(re.findall(r"[^\W_]+|[#°]", folded(parted))).replace("n °", "n°")


def names_identifier(name: str) -> bool:
    # Without its accent, "mã" is also milliamperes and a moving average.
    vietnamese = re.match(r"mã(?![^\W_])(?! lực)", unicodedata.normalize("NFC", name).lower())
    # "Area Code (M49)" names its standard, but "ID (mm)" is an inner diameter.
    stem = re.sub(r"(?i)(?<=code) ?\(.*", "", name)
    return bool(vietnamese or _IDENTIFIER.fullmatch(words(stem)))


def names_numbering(name: str) -> bool:
    """An identifier if its values agree; "No" is also a gas, and "index" a score."""
    return name != "x" and name != "NO" and _NUMBERING.fullmatch(words(name)) is not None


def names_quantity(name: str) -> bool:
    return "(" in name or _QUANTITY.search(words(name)) is not None


def names_class(name: str) -> bool:
    return _CLASS.fullmatch(words(name)) is not None


def names_outcome(name: str) -> bool:
    """A class if it holds a few small codes; a target may also be a price."""
    return _OUTCOME.fullmatch(words(name)) is not None


def names_design(name: str) -> bool:
    """A part of an experiment if it is numbered from 1; a sample may also be a size."""
    return _DESIGN.fullmatch(words(name)) is not None


def names_annotation(name: str) -> bool:
    """The name of a row whose numbers describe the columns."""
    return names_class(name) or words(name) in ("batch", "replicate", "year", "eweight")


def names_year(name: str, recent: bool) -> bool:
    """Only `recent` values make a year of "sowing year"; "hours per year" is never one."""
    if not recent:
        return words(name) == "year"
    return (
        _YEAR.search(words(name)) is not None
        and "/" not in name
        and "per" not in words(name).split()
    )


def names_moment(name: str) -> bool:
    return _MOMENT.search(words(name)) is not None
