"""A questionnaire's routine: items, scales and their reliability, suitability, and placement."""

from pca_core.questionnaire.placement import (
    SALIENT,
    Criteria,
    Placement,
    lone_items,
    placements,
    worst_first,
)
from pca_core.questionnaire.reliability import MIN_ITEM_TOTAL, Reliability, reliabilities
from pca_core.questionnaire.results import further_results
from pca_core.questionnaire.scales import (
    Grouping,
    Scale,
    analysed_items,
    analysed_numbers,
    is_questionnaire,
    scale_means,
    scales_of,
)
from pca_core.questionnaire.suitability import MIN_KMO, Suitability, suitability
from pca_core.tables import MAX_ITEMS, items_of

__all__ = [
    "MAX_ITEMS",
    "MIN_ITEM_TOTAL",
    "MIN_KMO",
    "SALIENT",
    "Criteria",
    "Grouping",
    "Placement",
    "Reliability",
    "Scale",
    "Suitability",
    "analysed_items",
    "analysed_numbers",
    "further_results",
    "is_questionnaire",
    "items_of",
    "lone_items",
    "placements",
    "reliabilities",
    "scale_means",
    "scales_of",
    "suitability",
    "worst_first",
]
