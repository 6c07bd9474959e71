"""Shrinks a picture's palette. Pillow's quantisers tint the background or break up small text."""

import numpy as np
from PIL import Image


def with_palette(image: Image.Image, most: int) -> Image.Image:
    """An RGB image in at most `most` of its own colours.

    Starting from the commonest, each colour added is the worst served so far, by distance and by area.
    """
    counted = image.getcolors(image.width * image.height) or []
    weights = np.sqrt([count for count, _ in counted])
    channels = np.array([colour for _, colour in counted], dtype=np.int32).T.copy()
    errors = np.full(len(counted), 3 * 256**2)
    nearest = np.zeros(len(counted), dtype=np.uint8)
    palette: list[int] = []
    for place in range(min(most, len(counted))):
        chosen = channels[:, np.argmax(weights * errors)]
        palette += chosen.tolist()
        distances = np.square(channels - chosen[:, None]).sum(axis=0)
        nearest[distances < errors] = place
        errors = np.minimum(errors, distances)
    places = np.zeros((256, 256, 256), dtype=np.uint8)
    places[tuple(channels)] = nearest
    small = Image.fromarray(places[tuple(np.moveaxis(np.asarray(image), 2, 0))])
    small.putpalette(palette)
    return small
