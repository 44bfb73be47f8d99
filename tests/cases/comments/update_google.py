# options: {"update": true}
def send(host, port: int, message, timeout: float = 1.0):
    """Send a message.

    Args:
        port (int): Where to knock,
            and knock again.
        msg: What to say.

    Example:
        send("a", 1, "b")
    """
    return True


def draw(shape, **style):
    """Draw a shape.

    Args:
        shape: What to draw.
        color: A key of the style.
    """


def prose_only(size):
    """Nothing here lists a parameter."""


def unreadable(first, second):
    """Mix things.

    Args:
        first - not an entry
        third: an entry
    """


def had_none(size):
    """Grow.

    Args:
        None
    """


def closes_on_its_last_line(first, second):
    '''Add.

    Args:
        first: One.'''
# output
def send(host, port: int, message, timeout: float = 1.0):
    """Send a message.

    Args:
        host: The given host.
        port (int): Where to knock,
            and knock again.
        message: What to say.
        timeout (float): The given timeout.

    Example:
        send("a", 1, "b")
    """
    return True


def draw(shape, **style):
    """Draw a shape.

    Args:
        shape: What to draw.
        color: A key of the style.
    """


def prose_only(size):
    """Nothing here lists a parameter."""


def unreadable(first, second):
    """Mix things.

    Args:
        first - not an entry
        third: an entry
    """


def had_none(size):
    """Grow.

    Args:
        size: The given size.
    """


def closes_on_its_last_line(first, second):
    '''Add.

    Args:
        first: One.
        second: The given second.
    '''
