"""The `ctm` command."""

import argparse
import sys
import warnings
from collections.abc import Sequence
from typing import NoReturn

from ctm._util import __version__
from ctm.cli import comparing, fetch, lab, mapping


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see '{self.prog} --help')\n")


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command. Bad input gives one line on standard error, and a status that is not 0."""
    parser = _Parser(prog="ctm", description="Contextual self-organizing maps of words.")
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(title="commands", dest="command")
    for name, module in {"lab": lab, "map": mapping, "compare": comparing, "fetch": fetch}.items():
        command = commands.add_parser(
            name,
            help=(module.__doc__ or "").partition("\n")[0],
            description=module.__doc__,
            formatter_class=argparse.RawDescriptionHelpFormatter,
            allow_abbrev=False,
        )
        module.add_options(command)
        command.set_defaults(run=module.run)
    options, others = parser.parse_known_args(arguments)
    if others and options.command != "lab":
        parser.error(f"unrecognized arguments: {' '.join(others)}")
    if not options.command:
        parser.print_help()
        return 0
    options.others = others
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(errors="replace")  # A Windows pipe cannot carry every script.
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: print(message, file=sys.stderr)
            options.run(options)
    except (ValueError, OSError) as error:
        print(f"ctm {options.command}:", *str(error).split(), file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0
