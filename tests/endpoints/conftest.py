import pytest

CODE = '''\
def read_settings(path):
    """The author's own words."""
    return parse(open(path), "```")


def parse(file, fence):
    """Turn a file into a mapping."""
    return dict(file)
'''


@pytest.fixture
def codegloss(command, tree, tmp_path, monkeypatch):
    """Run the command in a small project, with a cache of its own and no key."""
    tree({"pyproject.toml": "", "app.py": CODE})
    monkeypatch.setenv("CODEGLOSS_CACHE", str(tmp_path / ".cache"))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / ".data"))
    monkeypatch.delenv("CODEGLOSS_API_KEY", raising=False)
    return command
