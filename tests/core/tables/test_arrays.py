"""Embeddings as they come: .npy files, and columns with a vector in each row."""

import io
import pickle

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from pca_core import InputError, ReadOptions, Settings, analyze, read_table
from pca_core.streaming import fit_stream
from pca_core.tables import limits

VALUES = np.random.default_rng(0).normal(size=(1200, 24)).astype(np.float32)
TITLES = [f"paper {row}" for row in range(len(VALUES))]
EIGENVALUES = np.linalg.eigvalsh(np.corrcoef(VALUES.T))[::-1]


def npy(array):
    np.save(stream := io.BytesIO(), array)
    return stream.getvalue()


def parquet(**columns):
    pq.write_table(pa.table(columns), stream := io.BytesIO())
    return stream.getvalue()


@pytest.mark.parametrize(
    "array",
    [VALUES, VALUES[:5], VALUES.T[:, :30], VALUES.astype(">f2"), (9 * VALUES).astype("i1")],
    ids=["tall", "wide", "by columns", "half, big end first", "quantized"],
)
def test_an_npy_file_is_read_as_it_is(array):
    table = read_table(npy(array))
    assert set(table.roles.values()) == {"measurement"}
    assert_array_equal(table.frame, array)


def test_an_npy_file_can_be_turned():
    table = read_table(npy(VALUES[:30]), transpose=True)
    assert_array_equal(table.frame[table.columns_with("measurement")], VALUES[:30].T)


@pytest.mark.parametrize("array", [VALUES[0], VALUES.reshape(2, -1, 24), VALUES.astype(object)])
def test_a_pickle_or_another_shape_is_refused_unloaded(array, monkeypatch):
    data = npy(array)
    monkeypatch.setattr(pickle, "load", None)
    with pytest.raises(InputError, match="numbers in rows and columns"):
        read_table(data)


@pytest.mark.parametrize("length", [7, 40, 5000])
def test_an_npy_file_that_is_cut_short_is_refused(length):
    with pytest.raises(InputError):
        read_table(npy(VALUES)[:length])


@pytest.mark.parametrize(
    "kind", [pa.list_(pa.float32()), pa.large_list(pa.float64()), pa.list_(pa.float32(), 24)]
)
def test_a_parquet_column_of_vectors_becomes_columns(kind, tmp_path):
    data = parquet(title=TITLES, embedding=pa.array(VALUES.tolist(), kind))
    analysis = analyze(read_table(data))
    assert analysis.matrix.columns == tuple(f"embedding[{place}]" for place in range(24))
    assert analysis.table.schema.label == "title"
    assert "vectors" in [notice.code for notice in analysis.notices]
    assert not analysis.axes.variables.on_axis.any()
    assert_allclose(analysis.model.eigenvalues, EIGENVALUES)
    (tmp_path / "papers.parquet").write_bytes(data)
    streamed = fit_stream([tmp_path / "papers.parquet"], ReadOptions(), Settings())
    assert_allclose(streamed.model.eigenvalues, EIGENVALUES)


def test_so_does_a_data_frames_and_its_index_still_names_the_rows():
    frame = pd.DataFrame({"embedding": list(VALUES)}, pd.Index(TITLES, name="title"))
    for analysis in (analyze(frame), analyze(read_table(frame.to_parquet()))):
        assert_allclose(analysis.model.eigenvalues, EIGENVALUES)
        assert list(analysis.score_frame().index) == TITLES
    assert_allclose(analysis.transform(frame[:2]), analysis.scores()[:2])


def test_an_absent_or_empty_vector_is_a_row_of_gaps():
    frame = read_table(parquet(title=TITLES[:12], v=[None, [], *VALUES[:10].tolist()])).frame
    assert frame.iloc[:2, 1:].isna().all(axis=None)
    assert_array_equal(frame.iloc[2:, 1:], VALUES[:10])


def test_lists_of_any_length_or_of_words_are_no_vectors():
    tokens, tags = [[1] * (row % 4 + 1) for row in range(50)], [["a", "b"]] * 50
    table = read_table(parquet(a=VALUES[:50, 0], b=VALUES[:50, 1], tokens=tokens, tags=tags))
    assert table.columns_with("measurement") == ["a", "b"]


def test_a_late_vector_of_another_length_is_refused():
    with pytest.raises(InputError, match="vectors in v are not all of the same length"):
        read_table(parquet(v=[*VALUES.tolist(), [1.0, 2.0]]))


def test_the_limit_on_cells_counts_every_number_of_a_vector(monkeypatch):
    monkeypatch.setattr(limits, "MAX_CELLS", VALUES.size - 1)
    for data in (npy(VALUES), parquet(v=VALUES.tolist())):
        with pytest.raises(InputError, match="over the limit"):
            read_table(data)
