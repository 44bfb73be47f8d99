# options: {"sections": true, "style": "sphinx"}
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

    :param path: The given path.
    :type path: str
    :param *parts: The given parts.
    :param retries: The given retries.
    :type retries: int
    :param **options: The given options.
    :return: The result.
    :rtype: dict[str, int]
    :raises errors.Missing: If it goes wrong.
    """
    if not path:
        raise errors.Missing(path)
    return {}


def rows(table) -> Generator[tuple[int, str], None, None]:
    """Compute the answer.

    :param table: The given table.
    :yield: Each item.
    :ytype: tuple[int, str]
    """
    yield from table


def total(numbers):
    """Compute the answer.

    :param numbers: The given numbers.
    :return: The result.
    """
    return sum(numbers)


def close() -> None:
    """Compute the answer."""
    return
