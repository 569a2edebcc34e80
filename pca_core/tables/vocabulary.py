"""What the name of a column or a row says about it.

Patterns for columns match the whole of `words(name)`, so "width" and "lipid" are no IDs. Patterns
for rows match the whole of a `folded` cell, and keep to the syntax that Arrow shares with Python.
"""

import re
import unicodedata
from collections.abc import Iterable

import pyarrow as pa
import pyarrow.compute as pc

_ASCII_WORD = re.compile(r"(?=[A-Za-z\d])\d*[A-Z]*[a-z]*|#")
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
_MA = re.compile(r"mã(?![^\W_])(?! lực)")
_NUMBERING = re.compile(rf"{_THINGS}|no|n°|nr|num|number|index|idx|i|tt|ma|key|rank|x|v 1|#")
_QUANTITY = re.compile(
    r"\b(age|dose|dosage|size|count|weight|mass|height|width|length|depth|area|volume|price|cost"
    r"|score|temp|temperature|distance|speed|rooms?|bedrooms|floors?|level|conc|concentration|ph"
    r"|amount|quantity|qty|income|salary|experience|duration|pressure|rate|load|years|months|days"
    r"|hours|minutes|direction|wdir|wd|wind|bearing|of|mg|kg|g|ml|cm"
    r"|mm|km|m|tuoi|lieu|tang|gia|diem|phong|luong|dien tich)\b"
)
_YEAR = re.compile(r"\b(year|yr|nam|annee|jahr|ano|anno|fy|yy|yyyy)\b")
_MOMENT = re.compile(
    r"\b(date|datetime|time|timestamp|ts|epoch|unix|utc|at$|created|updated|dt|yyyymm\w*"
    r"|ngay|thoi gian|datum|fecha|^(year )?(day|month|period))\b"
)

CLASS = re.compile(r"class|label|group|cluster|category|species|type|cultivar|nhom|loai|lop")
OUTCOME = re.compile(r"target|outcome|diagnosis")
"""A class if it holds a few small codes; a target may also be a price."""
UNIT_OF_STUDY = re.compile(r"sample|batch|replicate|rep|block|plot|site|trial|lan lap")
"""A part of an experiment if it is numbered from 1; a sample may also be a size."""
KIND = re.compile(
    r"((?!(of|per|in|by|pct|percent|n|no|num|total|mean) )[a-z]+ )?"
    r"(class|labels?|group|cluster|category|type)"
    r"( (variable|attribute|labels?|no|nr|num|number|index))?( \d+( (or |to )?\d+)+)?"
    r"|(target|outcome) (variable|class)( \d+( or)?)*|variety|genotype|breed|strain|treatment"
    r"|sex|gender|race|ethnicity|religion|marital( status)?|occupation|region|district|province"
    r"|gioi tinh|dan toc|ton giao|nghe nghiep|khu vuc|nghiem thuc|phan loai"
)
"""Things whose numbers have no order."""
ASSESSOR = re.compile(
    r"(judge|juge|panell?ist|assessor|rater|taster|consumer|interviewer|enumerator|observer"
    r"|operator|giam khao|nguoi thu)( (no|nr|number))?"
)
DESIGN = re.compile(
    r"((run|std|standard|serving|presentation|injection|sample|tasting) )?order"
    r"|(session|seance|replication|repetition|repeat|run|plate|fold|wave|visit|round|ordre"
    r"|thu tu|buoi|dot|lan do)( (no|nr|number))?"
)
CODED = re.compile(r".*(code|cd|num|no|nr|idx|index|enc|encoded|int|cat|label)")
"""After the name of a text column, as in makercode and soil_num."""
RANK = re.compile(r"(.* )?(rank|ranking|rang|classement|xep hang|thu hang)|rank(ing)? .*|rk|hang")
PLACE = re.compile(r"place|placing|pos|position|finish|platz|vi tri")
"""A rank if it follows another column; a position may also be a distance."""
_OF_PLACE = r"(?!(delta|d|diff|change) )([a-z]+ ){0,2}"
_IN_DEGREES = r"( (dd|deg|degrees?|decimal|wgs 84|[°nsew]))*"
LATITUDE = re.compile(rf"{_OF_PLACE}(lat|latitude|vi do){_IN_DEGREES}")
LONGITUDE = re.compile(rf"{_OF_PLACE}(lon|long|lng|longitude|kinh do){_IN_DEGREES}")
EASTING = re.compile(r"(utm )?easting( m)?|x ?(utm|coord(inate)?)|(utm|coord|toa do) ?[xe]")
NORTHING = re.compile(r"(utm )?northing( m)?|y ?(utm|coord(inate)?)|(utm|coord|toa do) ?[yn]")
SAVED_ROW_NAMES = re.compile(r"X(\.\d)?|Unnamed: \d(\.\d)*|\.\.\.\d|index|level_0|")
"""What R and pandas call a column without a name when they read it back; matched as written."""
ROW_NAME = re.compile(r"(.* )?(name|ten|country|sample|label|title)( .*)?")
CALENDAR = {
    **dict.fromkeys(("month", "thang", "mo", "mon"), 12),
    **dict.fromkeys(("day", "ngay", "dy", "dd"), 31),
    **dict.fromkeys(("hour", "hr", "hh"), 24),
    **{"quarter": 4, "week": 53, "minute": 60, "doy": 366},
}
"""The parts of a date, each with its highest value."""
DATE = re.compile(r"(.* )?date( .*)?|ngay")

TELEPHONE = re.compile(r"(tele)?phone|dien thoai")
SETTING = re.compile(
    r"(.* )?(time|duration|exposure|voltage|kv|current|gain|thoi gian|dauer|duree|tiempo)( .*)?"
)
"""What an instrument was set to, if it hardly varies."""
_UNCERTAINTY = re.compile(r"\b(err(or)?|unc(ert\w*)?|(\d ?)?(sd|se|sem|rsd|sigma)|sai so)\b")

PRICE = re.compile(r"(.* )?(prices?|cost|fee|fare|msrp|prix|preis|precio|gia)( .*)?")
AMOUNT = re.compile(
    r"(.* )?(age|count|weight|mass|height|width|length|area|volume|price|cost|income|salary"
    r"|distance|duration|conc|concentration|mg|kg|g|ml|kcal|ppm|tuoi|can nang|thu nhap)( .*)?"
)
"""Never below zero, unless the name is also SIGNED."""
SIGNED = re.compile(
    r"(.* )?(temp\w*|t ?(min|max|avg)|°|celsius|dew\w*|change|diff\w*|delta|growth|gain|loss|net"
    r"|balance|margin|return|delay|lag|anomaly|residual|error|log\w*|ln|z|std|scaled|centered"
    r"|relative|elevation|altitude|nhiet do|chenh lech|thay doi|tang truong)( .*)?"
)
REGION = re.compile(r"(.* )?(region|continent|country|market|territory|iso|geo|chau luc)( .*)?")
REGION_CODES = frozenset(
    {"EU", "EUR", "EUW", "EMEA", "APAC", "LATAM", "MEA", "ROW", "AF", "AS", "OC", "SA", "JP"}
)

TOTAL = re.compile(
    r"(.* )?(sub ?-?)?(totals?|totale|totaal|gesamt|insgesamt|summe|suma?)\b.*|zwischensumme"
    r"|(tong|cong|all|tat ca)( .*)?|ca nuoc|toan (quoc|tinh|bo)|overall|world|ensemble|both sexes"
    r"|итого|всего|合计|合計|小计|小計"
)
MEAN = re.compile(
    r"(.* )?(mean|average|avg|trung binh|binh quan|moyenne|mittelwert|promedio)\b.*|tb|media"
)
MINIMUM = re.compile(r"min(imum)?\.?|(nho|thap) nhat")
MAXIMUM = re.compile(r"max(imum)?\.?|(lon|cao) nhat")
COUNT = re.compile(r"n|count|so mau")
SPREAD = re.compile(r"s\.?d\.?|std|(std?|standard)[. ]*dev\w*\.?|do lech chuan|ecart.type")
MEDIAN = re.compile(r"median|50%|trung vi")
_OTHER_STATISTIC = re.compile(
    r"(s\.?[de]|sem|c\.?v|[lr]sd|std|(std?|standard)[. ]*(dev|err)\w*|variance|range|do lech chuan"
    r"|[fp].(value|test))[\W\d_]*|[nfp]( ?[(<=][\W\d]*)?|[27]5%|%( .*)?|percent\w*|ty (le|trong).*"
)
STATISTIC = re.compile(
    "|".join(
        name.pattern for name in (MEAN, MINIMUM, MAXIMUM, COUNT, SPREAD, MEDIAN, _OTHER_STATISTIC)
    )
)
SUMMARY = re.compile(f"{TOTAL.pattern}|{STATISTIC.pattern}")


def folded(text: str) -> str:
    """The text in lower case without accents, to compare words however they were typed."""
    if text.isascii():
        return text.lower()
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))
    return bare.lower().replace("đ", "d")


def words(name: str) -> str:
    """A name's words: "CustomerID" and "customer_id" both give "customer id"."""
    if name.isascii():
        return " ".join(_ASCII_WORD.findall(name.replace("pH", "ph"))).lower()
    parted = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Za-z])(?=\d)", " ", name.replace("pH", "ph"))
    return " ".join(re.findall(r"[^\W_]+|[#°]", folded(parted))).replace("n °", "n°")


def is_called(pattern: re.Pattern[str], cells: Iterable[str]) -> bool:
    """Whether any of a row's cells gives it such a name."""
    return any(pattern.fullmatch(folded(cell).strip(" :*")) for cell in cells)


def summaries_among(cells: pa.Array) -> list[str]:
    """The cells that say total or mean, picked out of many at Arrow's speed."""
    bare = cells
    if not pc.all(pc.string_is_ascii(cells), min_count=0).as_py():
        bare = pc.replace_substring_regex(pc.utf8_normalize(cells, "NFKD"), r"\p{Mn}", "")
    bare = pc.utf8_trim(pc.utf8_lower(bare), " :*")
    called = pc.match_substring_regex(bare, f"^({TOTAL.pattern}|{MEAN.pattern})$")
    return list(cells.filter(called).to_pylist())


def names_identifier(name: str) -> bool:
    # Without its accent, "mã" is also milliamperes and a moving average.
    if not name.isascii() and _MA.match(unicodedata.normalize("NFC", name).lower()):
        return True
    # "Area Code (M49)" names its standard, but "ID (mm)" is an inner diameter.
    stem = re.sub(r"(?i)(?<=code) ?\(.*", "", name) if "(" in name else name
    return _IDENTIFIER.fullmatch(words(stem)) is not None


def names_numbering(name: str) -> bool:
    """Whether the name may be a counter's; "No" is also a gas, and "index" a score."""
    return name != "x" and name != "NO" and _NUMBERING.fullmatch(words(name)) is not None


def names_quantity(name: str) -> bool:
    return "(" in name or _QUANTITY.search(words(name)) is not None


def names_annotation(name: str) -> bool:
    """Whether a row of this name holds numbers that describe the columns."""
    said = words(name)
    return bool(CLASS.fullmatch(said)) or said in ("batch", "replicate", "year", "eweight")


def names_year(name: str, recent: bool) -> bool:
    """Whether the name is a year's: "sowing year" for `recent` values, "hours per year" never."""
    if not recent:
        return words(name) == "year"
    return (
        _YEAR.search(words(name)) is not None
        and "/" not in name
        and "per" not in words(name).split()
    )


def names_uncertainty(name: str, of: str) -> bool:
    """Whether the name is "Error", "±" or "Fe SD" after "Fe". Se is selenium."""
    said = "" if re.search(r"\bSe\b", name) else words(name)
    rest = _UNCERTAINTY.sub("", said)
    is_error = rest != said or any(sign in name for sign in ("±", "+/-", "σ"))
    follows = not rest.split() or bool(set(rest.split()) & set(words(of).split()))
    return is_error and follows and not _UNCERTAINTY.search(words(of))


def axis_letter(name: str) -> str:
    """The x of "X", "POINT_X" or "x (m)"; otherwise nothing."""
    return "".join(word for word in words(name).split() if word in ("x", "y"))


def names_moment(name: str) -> bool:
    return _MOMENT.search(words(name)) is not None
