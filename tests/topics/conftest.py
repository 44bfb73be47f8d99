import random

import pytest

SERVICE = '''\
import socket


class Client:
    """A docstring that must change nothing."""

    def open_connection(self, host, port):
        """Paint the image in colour."""
        # draw pixels with a font
        self.sock = socket.create_connection((host, port))
        self.sock.sendall(b"hello")

    def close_socket(self):
        self.sock.shutdown(socket.SHUT_RDWR)
        self.sock.close()
'''
TABLES = """\
class Tables {
    /** Open a socket. */
    ResultSet queryTable(Connection database, String table) throws SQLException {
        /* bind a port */
        return database.prepareStatement("SELECT * FROM " + table).executeQuery();
    }
}
"""
DATES = """\
def days_between(first_date, second_date):
    return (second_date - first_date).days + datetime.timedelta(hours=12).seconds
"""
THEMES = {
    "kitchen": ["flour", "oven", "dough", "butter", "whisk", "pastry"],
    "harbour": ["anchor", "sail", "mast", "tide", "hull", "rudder"],
    "orchard": ["apple", "branch", "blossom", "prune", "cider", "ladder"],
}


@pytest.fixture
def project(tree, monkeypatch):
    """Three files on three subjects, in the current folder."""
    root = tree({"app/net/client.py": SERVICE, "app/db/Tables.java": TABLES, "app/when/dates.py": DATES})
    monkeypatch.chdir(root)
    return root


@pytest.fixture
def themes():
    return THEMES


@pytest.fixture
def themed(tree):
    """Write a project in which each module keeps to one theme, and every fourth function has no comment."""

    def write(folder, modules=6, seed=0):
        chance, files = random.Random(seed), {}
        for number in range(modules):
            words = list(THEMES.values())[number % len(THEMES)]
            text = ""
            for place in range(12):
                first, second, third = chance.sample(words, 3)
                doc = f'    """{first.title()} the {second} with {third}."""\n' * (place % 4 != 3)
                text += (
                    f"def {first}_{second}_{seed}x{number}x{place}({third}):\n{doc}    return {third}.{second} + 1\n\n"
                )
            files[f"{folder}/part{number}.py"] = text
        return tree(files) / folder

    return write
