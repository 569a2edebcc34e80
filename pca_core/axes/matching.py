"""Recognising the axes of one fit in another. Both come as unit loadings on the same columns."""

import numpy as np

from pca_core.arrays import Floats
from pca_core.axes.rotation import unit_rows

MIN_COSINE = 0.8
"""The cosine above which an axis of another fit counts as the same one."""


def reversed_axes(now: Floats, before: Floats) -> list[int]:
    """The axes, from 0, that are an earlier one pointing the other way."""
    return np.flatnonzero((now.T @ before < -MIN_COSINE).any(axis=1)).tolist()


def match_axes(now: Floats, before: Floats) -> dict[int, int]:
    """For each earlier axis that is still there, its place now."""
    # Squares also recognise an axis whose items have since been reversed.
    signed, squared = np.abs(now.T @ before), unit_rows(now.T**2) @ unit_rows(before.T**2).T
    similarity = np.where(np.maximum(signed, squared) > MIN_COSINE, signed + squared, 0)
    return {
        earlier: place
        for earlier, place in enumerate(similarity.argmax(axis=0).tolist())
        if similarity[place, earlier] > 0 and similarity[place].argmax() == earlier
    }
