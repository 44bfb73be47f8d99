# options: {"everything": true}
import cmd
from unittest import mock

import typer


@app.command()
def deploy(): pass


@router.patch("/users")
def change_user(): pass


@mock.patch("os.remove")
def with_mock(remove): pass


def p_sum(p): pass


def t_NUMBER(t): pass


def p_value(sample, mean): pass


class Shell(cmd.Cmd):
    def do_quit(self, line): pass


def main(): pass


def usage(): pass


print(usage.__doc__)
typer.run(main)
# output
import cmd
from unittest import mock

import typer


@app.command()
def deploy(): pass


@router.patch("/users")
def change_user(): pass


@mock.patch("os.remove")
def with_mock(remove):
    """Compute the answer."""
    pass


def p_sum(p): pass


def t_NUMBER(t): pass


def p_value(sample, mean):
    """Compute the answer."""
    pass


class Shell(cmd.Cmd):
    def do_quit(self, line): pass


def main(): pass


def usage(): pass


print(usage.__doc__)
typer.run(main)
