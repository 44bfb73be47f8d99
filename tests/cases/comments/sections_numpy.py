# options: {"sections": true, "style": "numpy"}
def load(path: str, /, *parts, retries: int = 3, **options) -> dict[str, int]:
    if not path:
        raise errors.Missing(path)
    return {}


def rows(table) -> Generator[tuple[int, str], None, None]:
    yield from table


def total(numbers):
    return sum(numbers)


def close() -> None:
    return
# output
def load(path: str, /, *parts, retries: int = 3, **options) -> dict[str, int]:
    """Compute the answer.

    Parameters
    ----------
    path : str
        The given path.
    *parts
        The given parts.
    retries : int
        The given retries.
    **options
        The given options.

    Returns
    -------
    dict[str, int]
        The result.

    Raises
    ------
    errors.Missing
        If it goes wrong.
    """
    if not path:
        raise errors.Missing(path)
    return {}


def rows(table) -> Generator[tuple[int, str], None, None]:
    """Compute the answer.

    Parameters
    ----------
    table
        The given table.

    Yields
    ------
    tuple[int, str]
        Each item.
    """
    yield from table


def total(numbers):
    """Compute the answer.

    Parameters
    ----------
    numbers
        The given numbers.

    Returns
    -------
    object
        The result.
    """
    return sum(numbers)


def close() -> None:
    """Compute the answer."""
    return
