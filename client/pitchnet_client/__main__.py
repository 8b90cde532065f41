"""The program's entry point. It imports the rest late, so that Ctrl-C is caught from the start."""

import sys


def main() -> int:
    try:
        from pitchnet_client.runtime.interrupts import take_ctrl_c

        take_ctrl_c()
        from pitchnet_client import cli

        return cli.main()
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main())
