# options: {"everything": true}
def short(): return 1  # stays with its statement
def continued(): \
    return 2
def typed(a, b):
    # Why it is so.
    # type: (int, int) -> int
    return a + b
def spaced():  # noqa

    # First step.
    return 3
def formatted(name):
    f"""Not a docstring: {name}."""
def empty():
    ""
class Wrapped:
    async def fetch(
        self,  # ):
    ) -> dict[
        str, int
    ]: ...
# output
def short():
    """Compute the answer."""
    return 1  # stays with its statement
def continued():
    """Compute the answer."""
    return 2
def typed(a, b):
    # Why it is so.
    # type: (int, int) -> int
    """Compute the answer."""
    return a + b
def spaced():  # noqa

    # First step.
    """Compute the answer."""
    return 3
def formatted(name):
    """Compute the answer."""
    f"""Not a docstring: {name}."""
def empty():
    ""
class Wrapped:
    async def fetch(
        self,  # ):
    ) -> dict[
        str, int
    ]:
        """Compute the answer."""
        ...
