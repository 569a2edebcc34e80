"""What a table looks as if it needs, each offer with its button."""

from pca_lens.web.context import Study


def show(study: Study) -> None:
    """Draws nothing for a plain table."""
