# options: {"update": true, "prune": true}
def distance(x, z, metric, squared):
    """Measure.

    Parameters
    ----------
    x, y, z : float
        The point.
    metrc : str
        How to measure.

    Raises
    ------
    TypeError
        Sometimes.
    """
    raise ValueError(metric)


def now():
    """Tell the time.

    Parameters
    ----------
    zone : str
        Gone.

    Returns
    -------
    float
    """
    return 0.0
# output
def distance(x, z, metric, squared):
    """Measure.

    Parameters
    ----------
    x, z : float
        The point.
    metric : str
        How to measure.
    squared
        The given squared.

    Raises
    ------
    TypeError
        Sometimes.
    ValueError
        If it goes wrong.
    """
    raise ValueError(metric)


def now():
    """Tell the time.

    Returns
    -------
    float
    """
    return 0.0
