# options: {"sections": true}
def read(path):
    try:
        return open(path)
    except (OSError, errors.Locked):
        if path:
            raise
    except KeyError as error:
        raise error
    except TypeError as error:
        raise wrapped(error)
# output
def read(path):
    """Compute the answer.

    Args:
        path: The given path.

    Returns:
        The result.

    Raises:
        OSError: If it goes wrong.
        errors.Locked: If it goes wrong.
        KeyError: If it goes wrong.
    """
    try:
        return open(path)
    except (OSError, errors.Locked):
        if path:
            raise
    except KeyError as error:
        raise error
    except TypeError as error:
        raise wrapped(error)
