"""Rebuilds models in the order given. Training resumes from its checkpoints in the cache."""

import argparse
import pkgutil
from pathlib import Path

import inkcase_models
from inkcase_training.common import datasets

# Each stage needs only those above it. The value is its function, and the folder that it writes to.
STAGES = {
    "survey": ("survey.training:train", "survey"),
    "patch-net": ("writer.patch_net:train", "writer"),
    "codebook": ("writer.extraction:fit_codebook", "writer"),
    "any-text": ("writer.hybrids:fit_any_text", "writer"),
    "word-cnn": ("writer.word_nets:train_cnn", "writer"),
    "word-autoencoder": ("writer.word_nets:train_autoencoder", "writer"),
    "word-and": ("writer.hybrids:fit_word_and", "writer"),
    "locator": ("grid.locator:train", "grid"),
    "cells": ("grid.cells:train", "grid"),
    "patterns": ("sliding.patterns:build", "grid"),
    "layout": ("equation.layout:fit", "equation"),
    "symbols": ("equation.detector:train", "equation"),
    "crops": ("equation.crops:train", "equation"),
}


def main() -> None:
    parser = argparse.ArgumentParser("python -m inkcase_training", description=__doc__)
    parser.add_argument("stages", nargs="+", choices=[*STAGES, "all"])
    parser.add_argument("--data", type=Path, required=True, help="the folder of public data")
    parser.add_argument(
        "--cache", type=Path, default=Path(".cache"), help="for unpacked data and checkpoints"
    )
    parser.add_argument(
        "--without",
        nargs="+",
        default=[],
        choices=datasets.CAN_BE_LEFT_OUT,
        help="scripts and conditions to keep from the survey and the writer comparers, as an experiment",
    )
    options = parser.parse_args()
    datasets.left_out.update(options.without)
    for stage in STAGES if "all" in options.stages else options.stages:
        function, folder = STAGES[stage]
        pkgutil.resolve_name(f"inkcase_training.{function}")(
            options.data, options.cache, inkcase_models.FOLDER / folder
        )


if __name__ == "__main__":
    main()
