# options: {}
import typing


class Shape:
    def area(self):
        return 0

    def _cache(self):
        return {}

    @property
    def name(self):
        return self._name

    @name.setter
    def name(self, value):
        self._name = value


class Polygon(Shape):
    pass


class Square(Polygon):
    def __init__(self, side):
        self.side = side

    def area(self):
        return self.side**2


@typing.overload
def scale(size: int) -> int: ...
def scale(size):
    def twice():
        return 2 * size

    return twice()


def test_scale():
    assert scale(1) == 2
# output
import typing


class Shape:
    def area(self):
        """Compute the answer."""
        return 0

    def _cache(self):
        return {}

    @property
    def name(self):
        """Compute the answer."""
        return self._name

    @name.setter
    def name(self, value):
        self._name = value


class Polygon(Shape):
    pass


class Square(Polygon):
    def __init__(self, side):
        """Compute the answer."""
        self.side = side

    def area(self):
        return self.side**2


@typing.overload
def scale(size: int) -> int: ...
def scale(size):
    """Compute the answer."""
    def twice():
        return 2 * size

    return twice()


def test_scale():
    assert scale(1) == 2
