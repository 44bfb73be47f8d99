# options: {"update": true, "prune": true}
def copy(source, target, mode: int):
    r"""Copy C:\files.

    :param path path: where from
    :param target: where to
    :type target: str
    :param verbose: gone
    :type verbose: bool
    :returns: nothing much
    """


def epydoc(first, second):
    """Add.

    @param first: one
    """


def draw(shape, **style):
    """Draw.

    :param shape: what to draw
    :param color: a key
    """
# output
def copy(source, target, mode: int):
    r"""Copy C:\files.

    :param path source: where from
    :param target: where to
    :type target: str
    :param mode: The given mode.
    :type mode: int
    :returns: nothing much
    """


def epydoc(first, second):
    """Add.

    @param first: one
    @param second: The given second.
    """


def draw(shape, **style):
    """Draw.

    :param shape: what to draw
    :param **style: The given style.
    """
