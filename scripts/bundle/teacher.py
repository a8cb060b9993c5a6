"""Trains RoBERTa-base through an adapter. It labels text for the student, and is `accurate`."""

from .adapters import Adapter, train_adapter
from .labelled import teacher_passes

TEACHER = Adapter("accurate", "FacebookAI/roberta-base", "en", rank=16, frozen_layers=4, rate=1e-3)


def train_teacher() -> None:
    """Train the `accurate` model."""
    train_adapter(TEACHER, teacher_passes())
