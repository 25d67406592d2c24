import math

from annotation.agreement.bootstrap import Estimate

Z = 1.959964


def share(hits: int, total: int) -> Estimate:
    """With Wilson's 95% interval, which holds up near 0 and 1."""
    if not total:
        return Estimate(None, reason="There is nothing to count yet.")
    centre, reach = hits + Z**2 / 2, Z * math.sqrt(hits * (total - hits) / total + Z**2 / 4)
    return Estimate(
        hits / total, max(0.0, (centre - reach) / (total + Z**2)), min(1.0, (centre + reach) / (total + Z**2))
    )
