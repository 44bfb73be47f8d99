import pytest

from codegloss.api.explain import explanations
from codegloss.api.locate import locate
from codegloss.api.session import Session
from codegloss.settings import Settings

SHOP = '''\
class Shop:
    """A till for groceries."""

    def total_price(self, basket, coupon):
        """The author's own words."""
        amount = sum(item.cost for item in basket)
        return round(apply_rebate(amount, coupon), 2)

    def total_weight(self, basket, coupon):
        """Weigh the basket in kilograms."""
        return sum(item.mass for item in basket)

    def total_tax(self, basket, coupon):
        """Work out the duty in euros."""
        return sum(item.tax for item in basket)


def apply_rebate(amount, coupon):
    """Subtract a voucher."""
    return amount - coupon
'''


@pytest.fixture
def shop(tmp_path, monkeypatch):
    """A small project that is also the current folder."""
    (tmp_path / "pyproject.toml").touch()
    (tmp_path / "shop.py").write_text(SHOP)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def explain_with(shop):
    def explain(model, target="shop.py::total_price", cache=False, **settings):
        function = locate(target)
        session = Session(Settings(cache=cache, **settings), [function.path], model)
        return next(explanations(session, [function]))

    return explain
