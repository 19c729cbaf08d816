"""Predictions for harbours where the water rises and falls twice a day."""


def height(low, high, hours):
    """Estimate the depth of water some hours after the ebb has ended.

    The estimate assumes a steady rise, which is poor in narrow estuaries.
    """
    return low + (high - low) * hours / 6
