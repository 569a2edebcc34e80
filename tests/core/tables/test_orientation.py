import io

import numpy as np
import pandas as pd
import pytest

from pca_core.notices import InputError
from pca_core.tables import ReadOptions, limits, open_files, read_table
from tests.core.tables.garden import codes, lines, measured, notice

SAMPLES = ["wt_1", "wt_2", "wt_3", "ko_1", "ko_2", "ko_3"]


def counts(genes, seed=0):
    random = np.random.default_rng(seed)
    return random.poisson(random.lognormal(4, 1.5, (genes, 1)) * random.uniform(0.5, 2, 6))


COUNTS = counts(40)
ENSEMBL = [f"ENSG{at:011}" for at in range(40)]
PLAIN = [f"f{at}x" for at in range(40)]
SYMBOLS = ["RPL13", "SLC2A1", "ZNF91", "ID1", "RANK", "CLASS", *PLAIN[6:]]


def sideways(corner, names, values=COUNTS, between=None, samples=SAMPLES, separator="\t"):
    between = between or {}
    rows = [
        [name, *(column[at] for column in between.values()), *values[at]]
        for at, name in enumerate(names)
    ]
    return lines([[corner, *between, *samples], *rows], separator)


def whole(start):
    return [start + 37 * at for at in range(40)]


def quoted(prefix):
    return "\t".join(f'"{prefix}{sample}"' for sample in SAMPLES)


GEO = (
    '!Series_title\t"Mice, 2 kinds"\n!Series_pubmed_id\t"123"\n\n'
    f"!Sample_title\t{quoted('liver ')}\n"
    + lines([["!Sample_taxid_ch1", *['"10090"'] * 6]], "\t")
    + lines([["!Sample_characteristics_ch1", *(f'"type: {it[:2]}"' for it in SAMPLES)]], "\t")
    + "!series_matrix_table_begin\n"
    + sideways('"ID_REF"', whole(1000))
    + "!series_matrix_table_end\n"
)
POSITIONS = {
    "Chr": ["1"] * 40,
    "Start": whole(10**6),
    "End": whole(10**7),
    "Strand": ["+"] * 40,
    "Length": whole(500),
}
PATHS = [f"/data/{sample}.sorted.bam" for sample in SAMPLES]
FAMILIES = {"Peptides": whole(1)} | {f"Intensity {it}": whole(10**5) for it in SAMPLES}
LFQ = [f"LFQ intensity {it}" for it in SAMPLES]
PEAKS = {"row m/z": np.linspace(100, 900, 40), "row retention time": np.linspace(1, 9, 40)}
STAR = ["N_unmapped", "N_multimapping", "N_noFeature", "N_ambiguous"]
LABELS = lines([["Label", 0, 0, 0, 1, 1, 1]], "\t")
TURNED = {
    "GCT": ("#1.2\n40\t6\n" + sideways("Name", PLAIN, between={"Description": PLAIN}), None),
    "GEO": (GEO, None),
    "featureCounts": (sideways("Geneid", PLAIN, COUNTS, POSITIONS, PATHS), "gene counts"),
    "MaxQuant": (sideways("Protein IDs", PLAIN, COUNTS, FAMILIES, LFQ), None),
    "BIOM": ("# Constructed from biom file\n" + sideways("#OTU ID", whole(4000)), None),
    "MetaboAnalyst": (sideways("Sample", PLAIN).replace("\n", "\n" + LABELS, 1), None),
    "peaks": (sideways("row ID", range(1, 41), COUNTS, PEAKS), None),
    "Ensembl": (sideways("", ENSEMBL, separator=","), "gene counts"),
    "semicolons": (sideways("", ENSEMBL, separator=";"), "gene counts"),
    "R's short header": (sideways("", ENSEMBL)[1:], "gene counts"),
    "symbols": (sideways("", SYMBOLS), "gene counts"),
    "Entrez": (sideways("GeneID", whole(100), between={"Length": whole(900)}), "gene counts"),
    "numbered genes": (sideways("", range(40), between={"id": ENSEMBL}), "gene counts"),
    "STAR": (sideways("", STAR + PLAIN, np.r_[counts(4, 1), COUNTS]), "gene counts"),
    "HTSeq": (sideways("", [*ENSEMBL, "__no_feature"], np.r_[COUNTS, counts(1)]), "gene counts"),
    "taxa": (sideways("", [f"ASV_{at}" for at in range(40)]), None),
    "wavenumbers": (sideways("Wavenumber (cm-1)", range(4000, 3840, -4)), "spectra"),
}


@pytest.mark.parametrize("layout", TURNED)
def test_samples_in_columns_become_rows(layout):
    text, content = TURNED[layout]
    table = read_table(text.encode())
    np.testing.assert_array_equal(measured(table), COUNTS.T)
    assert table.row_names(range(6)) == SAMPLES
    assert table.schema.content == content
    again = read_table(text.encode(), **vars(table.reading))
    np.testing.assert_array_equal(measured(again), COUNTS.T)
    undone = read_table(text.encode(), **notice(table, "turned").remedy.reading)
    assert len(undone.frame) >= 40
    assert len(undone.columns_with("measurement")) == 6


def test_a_geo_series_brings_its_groups():
    assert read_table(GEO.encode()).frame["type"].tolist() == ["type: wt"] * 3 + ["type: ko"] * 3


PROPERTIES = np.c_[COUNTS[:, :3] * [1000, 1, 0.001], counts(40, 1)[:, :3] / 7]
NOT_TURNED = {
    "properties of genes": sideways("gene", ENSEMBL, PROPERTIES),
    "results of a test": sideways(
        "", ENSEMBL, samples=["baseMean", "log2FoldChange", "lfcSE", "stat", "pvalue", "padj"]
    ),
    "groups called gene": sideways("gene", ["wild", "mutant"] * 20),
    "samples in rows": sideways("Sample", PLAIN),
    "lipid as a measurement": sideways("lipid", np.linspace(1.25, 9.25, 40)),
    "years": sideways("", range(1980, 2020)),
    "wavelength as a measurement": sideways("wavelength", np.roll(whole(400), 9)),
    "two cars called like genes": sideways("", ["RPL1", "COL1A1", *PLAIN[2:]]),
    "protein as a nutrient": sideways("food", PLAIN, between={"protein": whole(1)}),
}


@pytest.mark.parametrize("kind", NOT_TURNED)
def test_look_alikes_stay_as_they_are(kind):
    table = read_table(NOT_TURNED[kind].encode())
    assert len(table.frame) == 40
    assert table.schema.content is None


def test_expression_that_is_not_whole_is_no_count():
    table = read_table(sideways("", ENSEMBL, COUNTS / 8).encode())
    np.testing.assert_array_equal(measured(table), COUNTS.T / 8)
    assert table.schema.content is None


@pytest.mark.parametrize(
    ("names", "content"),
    [(ENSEMBL, "gene counts"), (range(400, 480, 2), "spectra"), (range(1980, 2020), None)],
)
def test_the_header_of_an_upright_table_shows_its_content(names, content):
    text = sideways("sample", SAMPLES, COUNTS.T, samples=names)
    assert read_table(text.encode()).schema.content == content


def test_decoys_go_and_can_come_back():
    data = sideways("Protein IDs", ["REV__P1", "CON__P2", *PLAIN[2:]], samples=LFQ).encode()
    table = read_table(data)
    np.testing.assert_array_equal(measured(table), COUNTS[2:].T)
    undone = read_table(data, **notice(table, "decoy_rows").remedy.reading)
    np.testing.assert_array_equal(measured(undone), COUNTS.T)


@pytest.mark.parametrize("form", ["csv", "commas", "xlsx", "parquet"])
def test_a_long_file_with_odd_cells_turns_exactly(form):
    values = counts(3000) / 8
    frame = pd.DataFrame(values, [f"ENSG{at:011}" for at in range(3000)], SAMPLES)
    frame.iloc[2900, 1] = values[2900, 1] = np.nan
    stream = io.BytesIO()
    if form == "parquet":
        frame.to_parquet(stream)
    elif form == "commas":
        frame.to_csv(stream, sep=";", decimal=",")
    else:
        frame = frame.astype(object)
        frame.iloc[2500, 2], values[2500, 2] = "oops", np.nan
        (frame.to_excel if form == "xlsx" else frame.to_csv)(stream)
    table = read_table(stream.getvalue())
    np.testing.assert_array_equal(measured(table), values.T)
    assert form in ("parquet", "commas") or "oops" in notice(table, "stray_words").text


def test_a_variable_can_be_given_another_role():
    table = read_table(sideways("", ENSEMBL, COUNTS / 8).encode(), roles={ENSEMBL[0]: "ignored"})
    np.testing.assert_array_equal(measured(table), COUNTS[1:].T / 8)


def test_one_new_sample_is_turned_as_the_earlier_ones_were():
    schema = read_table(sideways("", ENSEMBL).encode()).schema
    new = sideways("", ENSEMBL, COUNTS[:, :1], samples=["new"]).encode()
    np.testing.assert_array_equal(measured(read_table(new, schema=schema)), COUNTS[:, :1].T)


def test_a_very_tall_table_of_alike_columns_gets_an_offer():
    names = [f"f{at}x" for at in range(900)]
    data = sideways("", names, counts(900)).encode()
    offer = notice(read_table(data), "may_be_sideways")
    np.testing.assert_array_equal(measured(read_table(data, **offer.remedy.reading)), counts(900).T)
    random = np.random.default_rng(0)
    days = pd.date_range("2020", periods=900).strftime("%Y-%m-%d")
    for side, values in (
        (names, random.normal(50, 9, (900, 6)).round(2)),
        (names, np.minimum(counts(900) // 30, 5)),
        (days, counts(900)),
    ):
        assert "may_be_sideways" not in codes(read_table(sideways("", side, values).encode()))


def test_a_stream_is_not_left_the_wrong_way_round(tmp_path):
    path = tmp_path / "counts.tsv"
    path.write_text(sideways("", ENSEMBL))
    with pytest.raises(InputError, match="samples in columns"):
        open_files([path], ReadOptions())
    assert open_files([path], ReadOptions(transpose=False))[0].names[1:] == SAMPLES


def test_too_many_variables_are_refused_as_such(monkeypatch):
    monkeypatch.setattr(limits, "MAX_COLUMNS", 30)
    with pytest.raises(InputError, match="variables in rows"):
        read_table(sideways("", ENSEMBL).encode())


def test_an_axis_beside_each_spectrum():
    top = [[it for sample in SAMPLES for it in (sample, "")], ["Wavelength (nm)", "Abs"] * 6]
    rows = [[it for value in row for it in (800 - at, value)] for at, row in enumerate(COUNTS / 8)]
    np.testing.assert_array_equal(measured(read_table(lines(top + rows).encode())), COUNTS.T / 8)


def test_a_sample_that_is_empty_in_the_first_rows_stays():
    values = counts(1200).astype(object)
    values[:1100, 2] = ""
    table = read_table(sideways("gene", [f"f{at}x" for at in range(1200)], values).encode())
    assert table.row_names(range(6)) == SAMPLES


def test_numbered_patients_are_no_proteins():
    patients = [f"P{10_000 + at}" for at in range(40)]
    assert not read_table(sideways("id", patients).encode()).reading.transpose
    assert read_table(sideways("id", ["Q9Y6K9", *patients[1:]]).encode()).reading.transpose


def test_a_row_of_groups_under_the_samples_shows_that_they_are_columns():
    rows = [["Sample", *SAMPLES], ["Group", *(name[:2] for name in SAMPLES)]]
    rows += [[name, *row] for name, row in zip(PLAIN, COUNTS, strict=True)]
    np.testing.assert_array_equal(measured(read_table(lines(rows).encode())), COUNTS.T)


@pytest.mark.parametrize(
    "headers", [["Länge", "Breite", "Fühler", "Bein"], ["T1", "T2", "T3", "T4"]]
)
@pytest.mark.parametrize(
    ("corner", "side"),
    [("Taxa", PLAIN), ("gen", PLAIN), ("Lipid", PLAIN), ("ppm", range(5, 205, 5))],
)
def test_a_heading_turns_a_table_only_if_its_values_agree(corner, side, headers):
    traits = np.random.default_rng(0).lognormal([3, 2, 1.5, 2.4], 0.2, (40, 4)).round(1)
    for values, expected in (traits, traits), (COUNTS[:, :4], COUNTS[:, :4].T):
        data = sideways(corner, side, values, samples=headers).encode()
        assert measured(read_table(data)).shape[0] == len(expected)
    as_it_is = read_table(sideways(corner, side, traits, samples=headers).encode(), transpose=False)
    assert set(headers) <= set(as_it_is.columns_with("measurement"))


@pytest.mark.parametrize(
    ("pattern", "is_turned"), [("{}.CEL", True), ("SRR10000{}", True), ("{}.pre", False)]
)
def test_columns_named_as_files_or_accessions_are_samples(pattern, is_turned):
    data = sideways("", whole(7000), samples=map(pattern.format, range(6))).encode()
    np.testing.assert_array_equal(measured(read_table(data)), COUNTS.T if is_turned else COUNTS)
