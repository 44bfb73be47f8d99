# options: {"update": true, "sections": true}
def halve(number):
    """Halve a number."""
    return number / 2


def check(number):
    """Check a number.

    Returns:
        Whether it is fine.

    Note:
        Slow.
    """
    if number is None:
        raise TypeError
    return True


def single_quoted(number):
    "Left as it is."
# output
def halve(number):
    """Halve a number.

    Args:
        number: The given number.

    Returns:
        The result.
    """
    return number / 2


def check(number):
    """Check a number.

    Args:
        number: The given number.

    Returns:
        Whether it is fine.

    Raises:
        TypeError: If it goes wrong.

    Note:
        Slow.
    """
    if number is None:
        raise TypeError
    return True


def single_quoted(number):
    "Left as it is."
