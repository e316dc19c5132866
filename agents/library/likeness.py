"""Sorts a short text by its likeness in meaning to examples, with the library's embedding model."""

from collections.abc import Mapping
from functools import lru_cache

import numpy

from agents.library.embedding import Embedder, embedder


def likeness(text: str, examples: Mapping[str, tuple[str, ...]]) -> dict[str, float]:
    """For each kind, the cosine of its closest example. Empty where the model is not here."""
    model = embedder()
    if model is None:
        return {}
    vector = _vector(model, text)
    return {kind: max(float(vector @ _vector(model, each)) for each in own) for kind, own in examples.items()}


@lru_cache(maxsize=1024)
def _vector(model: Embedder, text: str) -> numpy.ndarray:
    return model.embed(text)
