# options: {"sections": true}
def area(width: int):
    """
    Returns the area.

    :param width: how wide it is
    """
    return width**2


def volume(width: int):
    return width**3
# output
def area(width: int):
    """
    Returns the area.

    :param width: how wide it is
    """
    return width**2


def volume(width: int):
    """
    Computes the answer.

    :param width: The given width.
    :return: The result.
    """
    return width**3
