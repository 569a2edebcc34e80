"""The columns that survey platforms and other programs add to what was measured."""

import re
from dataclasses import dataclass

import numpy as np

from pca_core.arrays import Mask
from pca_core.tables.meaning.candidates import Candidates

MARKS_NEEDED = 3
"""One Status or Progress column is anybody's."""
_PUNCTUATION = re.compile(r"[\W_]+")


@dataclass(frozen=True)
class Program:
    """Names are matched in lower case, without spaces or punctuation."""

    name: str
    marks: str
    """The names by which its files are recognised."""
    own: str
    """A pattern for the numeric columns that it adds."""


PROGRAMS = (
    Program(
        "Qualtrics",
        "responseid recordeddate durationinseconds distributionchannel userlanguage finished "
        "locationlatitude externalreference recipientemail startdate",
        r"status|responsetype|progress|durationinseconds|finished|location(lat|long)itude"
        r"|locationaccuracy|external(data)?reference|q(recaptcha|relevantid|totalduration).*"
        r"|.*(firstclick|lastclick|pagesubmit|clickcount)|sc\d+",
    ),
    Program(
        "LimeSurvey",
        "submitdate lastpage startlanguage seed datesubmitted datestamp",
        r"lastpage|seed|interviewtime|totaltime|(group|question)time.*|.*\dtime",
    ),
    Program(
        "SoSci Survey",
        "questnnr started lastdata lastpage maxpage timesum",
        r"case|serial|time(\d+|sum|rsi)|degtime|finished|qviewer|(last|max)page|missing|missrel",
    ),
    Program(
        "KoboToolbox",
        "uuid submissiontime validationstatus submittedby metainstanceid",
        r"index|version|deviceid|.*(latitude|longitude|altitude|precision)",
    ),
    Program(
        "SurveyCTO",
        "submissiondate starttime endtime deviceid formdefversion instanceid",
        r"duration|formdefversion|deviceid|.*(latitude|longitude|altitude|accuracy)",
    ),
    Program(
        "Microsoft Forms",
        "starttime completiontime email lastmodifiedtime totalpoints",
        r"totalpoints",
    ),
    Program("PLINK", "fid iid pat mat phenotype", r"fid|iid|pat|mat|sex|phenotype"),
)
COLUMNS_AT_EACH_END = 50
"""Programs put the names that mark them before or after the answers."""


def programs_own(table: Candidates) -> Mask:
    ends = (*table.header[:COLUMNS_AT_EACH_END], *table.header[-COLUMNS_AT_EACH_END:])
    names = set(map(_squeezed, ends))
    patterns = [it.own for it in PROGRAMS if len(names & set(it.marks.split())) >= MARKS_NEEDED]
    if not patterns:
        return np.zeros_like(table.whole)
    own = re.compile("|".join(patterns))
    return table.named(lambda name: own.fullmatch(_squeezed(name)), table.undecided)


def _squeezed(name: str) -> str:
    return _PUNCTUATION.sub("", name.lower())
