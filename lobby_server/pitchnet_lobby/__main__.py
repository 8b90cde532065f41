"""The entry point of the `pitchnet-lobby` command."""

import sys


def main() -> int:
    """Run the command, and return its exit status.

    The rest of the program is imported here, so that Ctrl-C during the imports is quiet too.
    """
    try:
        from pitchnet_lobby import cli

        return cli.main()
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main())
